#!/bin/sh
# Gradescope runs this once, to make the image. The package is the one that `make deb` builds.
set -e
apt-get update
apt-get install -y /autograder/source/armlet_*.deb gcc-arm-none-eabi libnewlib-arm-none-eabi

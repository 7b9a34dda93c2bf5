#!/bin/sh
# Unpacks Debian's gdb-source into a folder, for the real code that it carries, and builds GDB's
# ARMulator there as FOLDER/armulator.
set -eu
mkdir -p "$1/build"
cd "$1"
tar -xf /usr/src/gdb.tar.xz --exclude=gdb/gdb/testsuite
cd build
../gdb/configure --target=arm-none-eabi --disable-gdb --disable-nls --disable-werror \
    --without-zstd MAKEINFO=true CFLAGS=-O2 >configure.log 2>&1
make -j"$(nproc)" all-sim MAKEINFO=true >make.log 2>&1
cp sim/arm/run ../armulator

#!/bin/sh
# usage: sudo tests/install/debootstrap.sh FOLDER [SUITE [MIRROR]]
# Proves the README's two commands on a minimal Debian, made in FOLDER, as an ordinary user who has
# only make and sudo. It needs about 7 GB there, and the network. Delete FOLDER afterwards.
set -eu
if [ $# -lt 1 ] || [ "$(id -u)" -ne 0 ] || [ -e "$1" ]; then
    echo "usage: sudo $0 FOLDER [SUITE [MIRROR]], where FOLDER does not exist yet" >&2
    exit 2
fi
root=$(realpath -m "$1") suite=${2:-bookworm}
top=$(realpath "$(dirname "$0")/../..")

debootstrap --variant=minbase --include=make,sudo "$suite" "$root" ${3:+"$3"}
chroot "$root" useradd --create-home student
echo 'student ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/student"
apt-config dump Acquire::http::Proxy >"$root/etc/apt/apt.conf.d/proxy"

make -C "$top" BUILD="$root/tmp/dist" dist
mkdir "$root/home/student/armlet"
tar -x -f "$root"/tmp/dist/armlet-*.tar.gz -C "$root/home/student/armlet" --strip-components=1
chroot "$root" chown -R student: /home/student

# The mounts belong to a namespace of their own, so they go when it does.
# shellcheck disable=SC2016
unshare --mount sh -ec '
    mount -t proc proc "$0/proc"
    mount -t devpts -o newinstance,ptmxmode=666 devpts "$0/dev/pts"
    chroot "$0" su --login student --command "cd armlet && make setup demo && make setup test"
' "$root"
echo "Both commands passed on a minimal Debian $suite."

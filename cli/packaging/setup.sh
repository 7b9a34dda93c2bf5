#!/bin/sh
# Installs those packages in the given lists (one name a line) that this machine lacks.
set -eu

packages=$(sed 's/#.*//' "$@" | sort -u | xargs)
if ! command -v apt-get >/dev/null; then
    echo "setup: this is not Debian or Ubuntu. Install the equivalents of these, then run make:" >&2
    echo "  $packages" >&2
    exit 1
fi

set --
for package in $packages; do
    if ! dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed; then
        set -- "$@" "$package"
    fi
done
if [ $# -eq 0 ]; then
    exit 0
fi

as_root=
if [ "$(id -u)" -ne 0 ]; then
    as_root=sudo
    if ! command -v sudo >/dev/null; then
        echo "setup: there is no sudo here. Run this as root, then try again:" >&2
        echo "  apt-get install $*" >&2
        exit 1
    fi
fi

echo "setup: installing $*"
# One unreachable source need not matter: if it does, the install says so.
$as_root apt-get update -q || true
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends "$@"

#!/bin/sh
# Checks that includes point one way: cli -> gdbstub -> {loader, libc-shim} -> sim.
set -eu
status=0

forbid() {
    if grep -rnE --include='*.[ch]' "^#include [\"<]($2)" "$1"; then
        echo "$1 may not have the includes above" >&2
        status=1
    fi
}

forbid sim 'loader/|libc-shim/|gdbstub/|cli/|tests/|glib'
forbid loader 'libc-shim/|gdbstub/|cli/|tests/'
forbid libc-shim 'loader/|gdbstub/|cli/|tests/'
forbid gdbstub 'cli/|tests/'
forbid cli 'tests/'
for folder in sim loader libc-shim gdbstub cli; do
    forbid "$folder" '\.\./'
done
exit "$status"

#!/bin/sh
# Runs GDB's own Thumb and reverse-execution tests against the stub, and compares their failures
# with known-failures.txt. Usage: run.sh ARMLET FOLDER [TEST.exp...]
set -eu

here=$(cd "$(dirname "$0")" && pwd)
ARMLET=$(realpath "$1")
export ARMLET
mkdir -p "$2"
cd "$2"
shift 2

archive=/usr/src/gdb.tar.xz
if [ ! -f "$archive" ] || ! command -v runtest >/dev/null; then
    echo "These tests need the packages gdb-source and dejagnu." >&2
    exit 1
fi
if [ ! -f unpacked ]; then
    mkdir -p suite
    tar -xf "$archive" -C suite --strip-components=3 --wildcards '*/gdb/testsuite/lib' \
        '*/gdb/testsuite/config' '*/gdb/testsuite/gdb.arch' '*/gdb/testsuite/gdb.reverse'
    touch unpacked
fi
if [ $# -eq 0 ]; then
    set -- suite/gdb.arch/thumb*.exp suite/gdb.reverse/*.exp
fi

cat >site.exp <<END
set target_triplet arm-none-eabi
set target_alias arm-none-eabi
lappend boards_dir {$here}
set GDB gdb-multiarch
set INTERNAL_GDBFLAGS {-nw -nx -q -iex "set height 0" -iex "set width 0" -iex "set osabi none"\
 -iex "set exec-file-mismatch off" -iex "set sysroot /"}
END
rm -f gdb.sum
DEJAGNU=/dev/null runtest --tool gdb --srcdir "$PWD/suite" --target_board armlet "$@" \
    >runtest.out 2>&1 || true

grep '^# of expected passes' gdb.sum
grep '^# of' gdb.sum | grep -v 'expected passes' || true
grep -E '^(FAIL|UNRESOLVED|ERROR):' gdb.sum | sort >failures.txt
grep -v '^#' "$here/known-failures.txt" | sort | diff - failures.txt

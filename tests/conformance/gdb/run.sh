#!/bin/sh
# Runs GDB's own Thumb and reverse-execution tests against the stub, with the programs in A32
# and then in Thumb-2.
# Usage: run.sh ARMLET FOLDER [TEST.exp...]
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
    mkdir -p testsuite
    tar -xf "$archive" -C testsuite --strip-components=3 --wildcards '*/gdb/testsuite/lib' \
        '*/gdb/testsuite/config' '*/gdb/testsuite/gdb.arch' '*/gdb/testsuite/gdb.reverse'
    # On ARM, @ starts a comment, so this line does not assemble.
    sed -i "/note.GNU-stack.*@progbits/d" testsuite/gdb.arch/thumb*.S
    touch unpacked
fi
if [ $# -eq 0 ]; then
    cd testsuite
    set -- gdb.arch/thumb*.exp gdb.reverse/*.exp
    cd ..
fi

cat >site.exp <<END
set target_triplet arm-none-eabi
set target_alias arm-none-eabi
lappend boards_dir {$here}
set GDB gdb-multiarch
set INTERNAL_GDBFLAGS {-nw -nx -iex "set height 0" -iex "set width 0" -iex "set osabi none"\
 -iex "set exec-file-mismatch off" -iex "set sysroot /"}
END

# Its blx enters Thumb code in ARM state, which armlet stops as a fault.
explained='thumb-singlestep.exp: step into foo$'

status=0
for STATE in arm thumb; do
    export STATE
    results=$PWD/$STATE
    rm -rf "$results"
    mkdir "$results"
    # The ignored script tests GDB's own `record save` without asking whether the board has it.
    DEJAGNU=/dev/null runtest --tool gdb --srcdir "$PWD/testsuite" --target_board armlet \
        --outdir "$results" --ignore finish-precsave.exp "$@" >"$results/output" 2>&1 || true
    echo "$STATE: see $results/gdb.log"
    grep '^# of' "$results/gdb.sum"
    if grep -E '^(FAIL|UNRESOLVED|ERROR):' "$results/gdb.sum" | grep -v "$explained" ||
        ! grep -q '^PASS:' "$results/gdb.sum"; then
        status=1
    fi
done
exit $status

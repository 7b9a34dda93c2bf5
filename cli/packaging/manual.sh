#!/bin/sh
# usage: manual.sh ARMLET TEMPLATE
# Prints the manual page. Its COMMANDS come from each command's --help, so they cannot go stale.
set -eu
armlet=$1 template=$2

describe() {
    printf '.SS armlet %s\n' "$1"
    "$armlet" "$1" --help | sed -E '
        s/\\/\\e/g
        s/-/\\-/g
        s/^[.'\'']/\\\&&/
        s/^Usage: (armlet [a-z]+)(.*)/\\fB\1\\fR\2/
        /^Options:$/d
        s/^  (\\-([^ ]| [^ ])*)  +(.*)/.TP\n\\fB\1\\fR\n\3/
        s/^$/.PP/' | awk '$0 == ".PP" { held = 1; next }
                          held && $0 != ".TP" { print ".PP" }
                          { held = 0; print }'
}

version=$("$armlet" --version)
sed -e "s/@VERSION@/$version/" -e '/^@COMMANDS@$/,$d' "$template"
for command in $("$armlet" --help | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p'); do
    describe "$command"
done
sed '1,/^@COMMANDS@$/d' "$template"

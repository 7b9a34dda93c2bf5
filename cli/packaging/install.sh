#!/bin/sh
# usage: install.sh install DESTDIR PREFIX BUILD
#        install.sh uninstall DESTDIR PREFIX
# Run from the top of the source tree. armlet finds lib/armlet from its own path, so an installed
# tree can be moved.
set -eu
umask 022
action=$1 prefix=$3
case $prefix in
\~ | \~/*) prefix=$HOME${prefix#\~} ;; # only some shells expand PREFIX=~/.local
esac
root=$2$prefix

# Calls its first argument with the mode, source and destination of each single file.
each_file() {
    "$1" 755 "$2/armlet" "$root/bin/armlet"
    "$1" 644 "$2/armlet.1" "$root/share/man/man1/armlet.1"
    "$1" 644 cli/packaging/armlet.bash "$root/share/bash-completion/completions/armlet"
    "$1" 644 cli/packaging/armlet.zsh "$root/share/zsh/site-functions/_armlet"
}

add_file() {
    install -D -m "$1" -- "$2" "$3"
}

remove_file() {
    rm -f -- "$3"
}

# Replaces the folder named first with one that holds the rest.
add_folder() {
    folder=$1
    shift
    rm -rf -- "$folder"
    mkdir -p -- "$folder"
    cp -R -- "$@" "$folder"
    chmod -R u+w,go=rX -- "$folder"
}

if [ "$action" = uninstall ]; then
    each_file remove_file ""
    rm -rf -- "$root/lib/armlet" "$root/share/doc/armlet"
    echo "Removed armlet from $root"
    exit
fi

if ! mkdir -p -- "$root/bin" || [ ! -w "$root/bin" ]; then
    echo "Cannot write to $root. Use sudo, or: make install PREFIX=~/.local" >&2
    exit 1
fi
add_folder "$root/lib/armlet" "$4"/lib/armlet/*
add_folder "$root/share/doc/armlet" README.md COPYING docs examples
each_file add_file "$4"
echo "Installed $root/bin/armlet"

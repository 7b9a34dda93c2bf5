#!/bin/sh
# usage: deb.sh ROOT VERSION FOLDER STATIC-LIBRARY...
# Makes a Debian package in FOLDER from ROOT, a tree installed with the prefix /usr.
set -eu
umask 022
root=$(realpath "$1") version=$2 folder=$3
shift 3
architecture=$(dpkg --print-architecture)
maintainer="${DEBFULLNAME:-The armlet contributors} <${DEBEMAIL:-armlet@localhost}>"

# The source packages, with versions, of the code that is linked into armlet or shipped with it.
# shellcheck disable=SC2016
built_using=$(realpath "$@" | xargs -d '\n' dpkg-query -S | sed 's/: .*//' |
    xargs dpkg-query -W -f '${source:Package} (= ${source:Version})\n' | sort -u |
    paste -s -d , | sed 's/,/, /g')

# armlet itself needs no shared library.
# dpkg-shlibdeps works only in what looks like a source package.
shared_libraries=$(
    cd "$root"
    mkdir debian DEBIAN
    touch debian/control
    dpkg-shlibdeps -O "$root/usr/lib/armlet/armlet-guard.so" | sed 's/^shlibs:Depends=//'
    rm -r debian
)
[ -n "$built_using" ] && [ -n "$shared_libraries" ] || exit 1

strip --remove-section=.comment "$root/usr/bin/armlet"
gzip -9n "$root/usr/share/man/man1/armlet.1"
mv "$root/usr/share/zsh/site-functions" "$root/usr/share/zsh/vendor-completions"
mv "$root/usr/share/doc/armlet/COPYING" "$root/usr/share/doc/armlet/copyright"
cat >>"$root/usr/share/doc/armlet/copyright" <<END

This package also holds code from these source packages, each under its own
licence: $built_using.
glibc, GLib and elfutils are under the GNU LGPL; see /usr/share/common-licenses/LGPL-3.
END

(cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
cat >"$root/DEBIAN/control" <<END
Package: armlet
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: $shared_libraries, binutils-arm-none-eabi, gcc-arm-none-eabi, libnewlib-arm-none-eabi, gdb-multiarch | gdb-arm-none-eabi
Suggests: libstdc++-arm-none-eabi-newlib, libc6-armel-cross, libc6-armhf-cross
Built-Using: $built_using
Section: devel
Priority: optional
Description: 32-bit ARM simulator for assembly language courses
 armlet builds and runs ARM assembly and C programs, and names the line when
 one goes wrong. It serves GDB, with exact frames and reverse execution, and
 grades a class's submissions against a folder of test cases.
END
dpkg-deb --root-owner-group --build "$root" "$folder/armlet_${version}_$architecture.deb"

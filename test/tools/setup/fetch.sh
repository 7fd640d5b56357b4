#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Fetching into the cache, from a mock of apt: what a mirror lacks, failures and
# interruptions.
. test/support/helpers.sh

fetch=${BUILD:-build}/setup/fetch
export MIRROR=$work/mirror TELEMARK_CACHE=$work/cache TELEMARK_MIRROR=file:/nowhere
unset TELEMARK_SECURITY_MIRROR
mkdir "$work/bin"
ln -s "$(realpath "$(dirname "$0")/mock-apt")" "$work/bin/apt-get"
ln -s apt-get "$work/bin/apt-cache"
PATH=$work/bin:$PATH

start_afresh() {
	rm -rf "$MIRROR" "$TELEMARK_CACHE"
	mkdir -p "$MIRROR"/{bookworm,trixie,trixie-backports}
}

# list SUITE PACKAGE [VERSION]: in the index, but not served.
list() {
	echo "$2 ${3:-1}" >>"$MIRROR/$1/index"
}

# serve SUITE PACKAGE FILE [VERSION]: the file holds the package's name and version.
serve() {
	local root=$work/package version=${4:-1}
	list "$1" "$2" "$version"
	rm -rf "$root"
	install -d -m 755 "$root/DEBIAN" "$root/${3%/*}"
	echo "$2 $version" >"$root/$3"
	printf '%s\n' "Package: $2" "Version: $version" 'Architecture: all' \
		'Maintainer: none' 'Description: none' >"$root/DEBIAN/control"
	dpkg-deb --build "$root" "$MIRROR/$1/$2_${version}_all.deb" &>/dev/null
}

# fetched FILE CONTENT
fetched() {
	ended 0 fetching && same "$(<"$(<"$work/out")/$1")" "$2"
}

# repaired COMMAND...: after the command has damaged $library.
repaired() {
	"$@"
	capture "$fetch" sysroot
	ended 0 "the cache is damaged: $library" && same "$(<"$library")" 'libfdt-dev 2'
}

# The time is set, since the file system's clock may not have moved since the fetch.
overwrite() {
	printf X 1<>"$1" && touch -d '1 minute' "$1"
}

overwrite_and_backdate() {
	sleep 0.1 && overwrite "$1" && touch -d yesterday "$1"
}

download_ends_with_launcher() {
	local launcher download deadline
	start_afresh
	touch "$MIRROR/stall"
	# Job control, or the shell would start it with SIGINT ignored.
	set -m
	"$telemark" --dry-run 2>/dev/null &
	launcher=$!
	set +m
	eventually test -s "$MIRROR/stall" || return
	download=$(<"$MIRROR/stall")
	kill "-$1" "$launcher"
	wait "$launcher" 2>/dev/null
	deadline=$((SECONDS + 20))
	until is_gone "$download"; do
		((SECONDS < deadline)) || { kill "$download" && return 1; }
		sleep 0.1
	done
}

start_afresh
list trixie-backports linux-binary-7.10.1+deb13-powerpc64le
serve trixie-backports linux-image-7.10.1+deb13-powerpc64le usr/share/doc/changelog
for release in 7.9.2+deb13-powerpc64le{,-64k} 7.2.11+deb13-powerpc64le; do
	serve trixie-backports "linux-binary-$release" "usr/lib/modules/$release/vmlinuz"
done
serve trixie-backports linux-image-6.19.1+deb13-powerpc64le boot/vmlinux-6.19.1
capture "$fetch" kernel-latest
check 'the latest kernel is the newest that the mirror really serves' \
	fetched vmlinux 'linux-binary-7.9.2+deb13-powerpc64le 1'
check "the latest kernel's release is recorded" fetched release 7.9.2+deb13-powerpc64le
check 'a fetch says that it took an older kernel' \
	ended 0 'not serve Linux 7.10.1+deb13-powerpc64le, so taking the older 7.9.2'

serve bookworm linux-image-6.1.0-40-powerpc64le boot/vmlinux-6.1.0
serve trixie linux-image-6.12.57+deb13-powerpc64le boot/vmlinux-6.12.57
capture "$fetch" kernel-6.12
check "with no security archive, Linux 6.12 is Debian 13's" \
	fetched vmlinux 'linux-image-6.12.57+deb13-powerpc64le 1'
capture "$fetch" kernel-6.1
check 'Linux 6.1 is not mistaken for 6.12' fetched vmlinux 'linux-image-6.1.0-40-powerpc64le 1'
check 'a fetch prints one line of progress' same "$(wc -l <"$work/err")" 1

list bookworm libfdt-dev 3
serve bookworm libfdt-dev usr/libfdt.a 2
capture "$fetch" sysroot
check 'a failed fetch names the package that is missing' ended 1 'does not serve liblzma-dev'
check "a failed fetch shows apt's own words" ended 1 'E: mock 404'
check 'a failed fetch names its log' ended 1 "$TELEMARK_CACHE/sysroot.log"
check 'a failed fetch leaves no component' test ! -e "$TELEMARK_CACHE/sysroot"
serve bookworm liblzma-dev usr/liblzma.a
capture "$fetch" sysroot
check 'a package whose newest version is not served comes in the one before' \
	fetched usr/libfdt.a 'libfdt-dev 2'
check 'a fetch says that it took an older package' ended 0 'libfdt-dev 3, so taking the older 2'

library=$TELEMARK_CACHE/sysroot/usr/libfdt.a
check 'a file that has left the cache comes back' repaired rm "$library"
check 'a file that was cut short comes back' repaired truncate -s 3 "$library"
check 'a file that was overwritten comes back, though its size is the same' repaired overwrite "$library"
check 'it comes back though its time is old' repaired overwrite_and_backdate "$library"
rm "$TELEMARK_CACHE"/sysroot/.inventory* "$library"
capture "$fetch" sysroot
check 'a folder with no list of its files is made again' fetched usr/libfdt.a 'libfdt-dev 2'

mv "$MIRROR" "$MIRROR-away"
cp -R "$TELEMARK_CACHE" "$work/copy"
touch -d tomorrow "$work/copy/sysroot/usr/"{libfdt.a,added}
TELEMARK_CACHE=$work/copy capture "$fetch" sysroot
check 'a copy of the cache needs no mirror' same "$status $(<"$work/err")" '0 '
cp -R "$TELEMARK_CACHE" "$work/cut"
truncate -s 3 "$work/cut/sysroot/usr/libfdt.a"
touch -d tomorrow "$work/cut/sysroot/.inventory"
TELEMARK_CACHE=$work/cut capture "$fetch" sysroot
check 'a copy that was cut short is damaged, though its list is its newest file' ended 1 damaged
rm "$work"/copy/sysroot/.inventory*
TELEMARK_CACHE=$work/copy capture "$fetch" sysroot
check 'with no mirror, a folder with no list is used' ended 0 'as it is, unchecked'
rm "$library"
capture "$fetch" sysroot
check 'with no mirror, a damaged folder is refused by name' ended 1 "damaged: $library is missing"
mv "$MIRROR-away" "$MIRROR"

for package in qemu-system-{ppc,common,data}; do
	serve trixie "$package" "usr/$package" 10.0
	list trixie-backports "$package" 11.1
done
capture "$fetch" qemu-latest
check "Debian 13's own QEMU never stands in for the latest" ended 1 'serves no QEMU of'

serve bookworm qemu-system-data usr/qemu-system-data 7.2
for package in qemu-system-{ppc,common}; do
	serve bookworm "$package" "usr/$package" 7.2+b3
done
capture "$fetch" qemu-7.2
check "a rebuilt QEMU is unpacked with the data of its first build" \
	test -e "$TELEMARK_CACHE/partial/qemu-7.2/scratch/tree/usr/qemu-system-data"

TELEMARK_SECURITY_MIRROR=file:/nowhere capture "$fetch" kernel-6.12-64k
check 'a security mirror that the user named must work' ended 1 'TELEMARK_SECURITY_MIRROR does not'

for signal in TERM INT HUP KILL; do
	check "SIG$signal to the launcher ends its download" download_ends_with_launcher $signal
done

capture env -u HOME -u XDG_CACHE_HOME -u TELEMARK_CACHE "$telemark" --dry-run
check 'an unset HOME gets a message that names TELEMARK_CACHE' ended 125 'set TELEMARK_CACHE'
for cache in "$work/bin/apt-get/cache" /proc "$work/a\"quote"; do
	TELEMARK_CACHE=$cache capture "$telemark" --dry-run
	check "the unusable cache ${cache#"$work/"} gets a message that names TELEMARK_CACHE" \
		ended 125 'set TELEMARK_CACHE'
done
finish

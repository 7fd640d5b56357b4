#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Which host packages a goal installs, and what other systems are told. apt and
# dpkg are mocks, and a mount namespace supplies /etc/os-release.
. test/support/helpers.sh

if ! unshare -rm true 2>/dev/null; then
	skip 'set-up on other systems' 'user namespaces are forbidden'
	finish
fi

mock() {
	printf '#!/bin/sh\n%s\n' "$2" >"$work/bin/$1"
	chmod +x "$work/bin/$1"
}

# make_on SYSTEM ARGUMENT...: every install fails, so nothing is ever built.
make_on() {
	echo "ID=$1" >"$work/os-release"
	: >"$work/installs"
	# shellcheck disable=SC2016
	capture unshare -rm sh -c 'mount --bind "$0" /etc/os-release && exec "$@"' "$work/os-release" \
		env -u CC -u CROSS -u SYSROOT -u TELEMARK_MIRROR PATH="$work/bin:$PATH" \
		TELEMARK_CACHE="$work/cache" make -j4 BUILD="$work/build" "${@:2}"
}

installs() {
	same "$(sed -n 's/.*--no-install-recommends //p' "$work/installs")" "$*"
}

mkdir "$work/bin"
mock dpkg-query "echo '<installed make>'"
mock apt-get "echo \"\$*\" >>'$work/installs'; [ \$1 = indextargets ] || seq 500; exit 100"

make_on debian
check 'the firmware installs only the cross compiler and dtc, in one step' \
	installs device-tree-compiler gcc-powerpc64le-linux-gnu libc6-dev-ppc64el-cross
check 'a failed installation shows the end of its log' ended 2 500
check 'a failed installation keeps the rest in the log' test "$(wc -l <"$work/err")" -lt 30
check 'a failed installation says what to run' ended 2 'run: apt-get install device-tree-compiler'

make_on debian run
check '"make run" installs what fetching needs' grep -q ' cpio ' "$work/installs"
check '"make run" installs no QEMU and nothing for tests' \
	lacks 'qemu|cmocka|clang|ibverbs|tmux' "$work/installs"
make_on debian run BIOS=/usr/share/qemu/skiboot.lid
check "Debian's skiboot.lid is installed if BIOS names it" grep -q qemu-system-data "$work/installs"
make_on debian check-unit
check '"make check-unit" installs no cross compiler' lacks 'powerpc|qemu' "$work/installs"
make_on debian CROSS=my-
check 'with CROSS set, the cross compiler is not installed' installs device-tree-compiler
make_on debian help
check '"make help" installs nothing' same "$status $(<"$work/installs")" '0 '

mock powerpc64le-linux-gnu-gcc 'exit 127'
make_on fedora run
check 'another system gets one message, even from a parallel make' \
	same "$status $(grep -c '^set-up' "$work/err")" '2 1'
for variable in CROSS SYSROOT TELEMARK_CACHE QEMU KERNEL TELEMARK_MIRROR; do
	check "another system's message names $variable" ended 2 $variable
done
check "another system's message leaves out what is there" lacks 'glib|dtc' "$work/err"
check 'nothing is installed on another system' lacks '^-o' "$work/installs"
make_on fedora "$work/build/catalogs/power9.dtb"
check 'another system builds what it has the tools for' same "$status $(<"$work/err")" '0 '
finish

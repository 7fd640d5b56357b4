#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# After any change to a checkout, a build gives what a clean build would: rebuild.sh [whole]
# The checkout's path has a space and a quote. "whole" starts with nothing built, and adds the
# changes that make everything anew.
. test/support/helpers.sh

tree="$work/it's my work"
mkdir "$tree"
cp -a Makefile README.md CHANGELOG.md LICENSE core doc external hw include libfdt test "$tree"
if [[ ! ${1:-} ]]; then
	mkdir "$tree/build"
	cp -a "$build"/{.commands,firmware,host,ppc64le} "$tree/build" || bail_out 'cannot copy the objects'
fi
cd "$tree" || exit

run_make() {
	capture make -j"$(nproc)" "$@"
}

# Installs into $work/$1.
install_as() {
	run_make install PREFIX="$work/$1" "${@:2}"
	ended 0 Installed
}

has_text() {
	grep -raq -- "$1" "$work/$2"
}

printf '%s\n' '#include "opal.h"' 'static int64_t extra(void) { return (int64_t)"EXTRA-call"; }' \
	'OPAL_CALL(72, extra);' >hw/extra.c
for part in launcher rdma/lib imc engine; do
	echo "const char extra_${part#*/}[] = \"EXTRA-${part#*/}\";" >external/$part/extra.c
done
mkdir external/guest/root/extra
echo EXTRA-guest >external/guest/root/extra/file
echo EXTRA-scenario >external/selftest/guest/extra

check 'a checkout builds and installs in a path with a space and a quote' install_as first
for part in call launcher lib imc engine guest scenario; do
	check "a new file of the $part kind is installed" has_text "EXTRA-$part" first
done

touch "$work/built"
run_make launcher imc imc-rdma
check 'a second build makes nothing' same "$status $(find build -type f -newer "$work/built")" '0 '

chmod +x external/selftest/guest/extra
rm external/guest/root/extra/file
mkdir external/guest/root/extra/file
echo EXTRA-guest >external/guest/root/extra/file/inner
run_make launcher
check 'a change of mode reaches the copy' test -x build/selftest/guest/extra
check 'a file can give way to a folder of the same name' test -f build/guest/extra/file/inner

# Removal alone first, since a new version makes everything anew.
rm -r hw/extra.c external/*/extra.c external/rdma/lib/extra.c external/guest/root/extra \
	external/selftest/guest/extra
install_as pruned
check 'no code of a removed file is installed' same "$(grep -rla EXTRA- "$work/pruned")" ''

if [[ ${1:-} ]]; then
	sed -i 's/^VERSION := .*/VERSION := 9.9.9/' Makefile
	flags=(CFLAGS=-O1 'LDFLAGS=-Wl,--build-id=none')
	install_as changed "${flags[@]}"
	check 'a new VERSION reaches the image' has_text 'Telemark 9\.9\.9' changed/lib/telemark/telemark.lid
	run_make clean
	install_as clean "${flags[@]}"
	check 'with a new VERSION and new flags, the result is that of a clean build' \
		same "$(diff -r --no-dereference -x manifest "$work/changed" "$work/clean" 2>&1)" ''
fi

mv include/lock.h "$work"
run_make
check 'a removed header fails the build, as it would a clean one' ended 2 'lock.h'
mv "$work/lock.h" include
rm hw/catalogs/power10.dts
run_make
check 'a removed catalog fails the build, as it would a clean one' ended 2 'power10.dtb'
finish

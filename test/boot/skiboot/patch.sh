#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# A tree with the patch of "make skiboot-patch" builds by itself: patch.sh COMPONENT [whole]
# Without "whole", only our files are compiled, and nothing is booted.
. test/support/helpers.sh
skiboot=$1
. test/boot/skiboot/port.sh
. external/selftest/relay.sh

cross=${CROSS:-powerpc64le-linux-gnu-}
patch=$port_build/skiboot-telemark.patch
tree=$work/skiboot

make_tree() {
	capture env -u BUILD -u VERSION MAKEFLAGS= make -C "$tree" -j"$(nproc)" CROSS="$cross" "$@"
	same "$status" 0 && return
	tail "$work/err" | note
	return 1
}

cp -R "$("$build/setup/fetch" "$1")" "$tree"
version=$(<"$tree/.version")
check 'the patch is plain text' lacks $'[^\t -~]' "$patch"
check 'the patch applies' patch -s -p1 --fuzz=0 -d "$tree" <"$patch"
mapfile -t objects < <(cd "$tree" && find hw/timc -name '*.c' | sed 's/c$/o/')
if [[ ${2:-} ]]; then
	check "skiboot's plain make builds the patched tree" make_tree
else
	check "skiboot's make compiles our files" make_tree "${objects[@]}"
fi
check 'our files give no warning' lacks timc "$work/err"
check "only the functions that skiboot calls lack our prefix" same \
	"$(cd "$tree" && "${cross}nm" -gj --defined-only "${objects[@]}" | grep '^[a-z]' | grep -v ^timc_ | sort | xargs)" \
	'imc_catalog_preload imc_decompress_catalog imc_init'
[[ ${2:-} ]] || finish

check 'a second make works' make_tree
capture "$telemark" selftest --machine powernv9 --bios "$tree/skiboot.lid" --console-log "$work/console"
relay_results "$work/out"
check 'the self-test passes on the patched tree' same "$status, $finished" '0, 1'
check "the version is skiboot's and then ours, once" has "OPAL $version-telemark-[0-9.]+ starting" "$work/console"
finish

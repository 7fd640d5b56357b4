#!/bin/sh
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# The stack protector works, and the image does not depend on where it was built.
set -u
. test/support/helpers.sh


smashed_stack_is_fatal() {
	canary=$("${CROSS:-powerpc64le-linux-gnu-}nm" "$build/telemark.elf" |
		sed -n 's/ . stack_canary$//p')
	"$build/telemark" --timeout 120 --engine 0 --payload "$build/client/smash-big.elf" \
		--qemu-arg=-device \
		--qemu-arg="loader,addr=0x10000000,data=0x$canary,data-len=8,data-be=on" \
		>"$work/out" </dev/null &&
		grep -q 'fatal: stack overwritten' "$work/out"
}

same_image_elsewhere() {
	mkdir "$work/elsewhere" &&
		cp -R Makefile core external hw include libfdt test "$work/elsewhere" &&
		make -C "$work/elsewhere" BUILD=other other/telemark.lid >"$work/log" 2>&1 &&
		cmp "$build/telemark.lid" "$work/elsewhere/other/telemark.lid"
}

check 'a changed canary stops the firmware, with a line that says so' smashed_stack_is_fatal
check 'a build in another folder gives the same image' same_image_elsewhere
finish

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The image does not need the 48 bytes that QEMU 11.1 overwrites.
. test/support/helpers.sh

build=${BUILD:-build}
cross=${CROSS:-powerpc64le-linux-gnu-}
# These are QEMU's numbers, so they are not taken from layout.h.
offset=$((0x10300)) size=48
start=$((0x30000000 + offset))

# Both print "NAME ADDRESS SIZE" in hex, by address.
sections() {
	"${cross}objdump" -hw "$build/telemark.elf" | awk '/ALLOC/ { print $2, $4, $3 }' | sort -k 2
}

symbols() {
	"${cross}nm" -nS "$build/telemark.elf" | awk 'NF > 2 { print $NF, $1, (NF == 4 ? $2 : 1) }'
}

# avoid_the_hole LISTER: it lists things on both sides of the hole, and none in it.
avoid_the_hole() {
	local name address length below=0 above=0 inside=()
	while read -r name address length; do
		if ((0x$address + 0x$length <= start)); then
			below=1
		elif ((0x$address >= start + size)); then
			above=1
		else
			inside+=("$name")
		fi
	done < <("$1")
	same "${inside[*]}" '' && ((below && above))
}

unused_below() {
	local address length end=0
	while read -r _ address length; do
		((0x$address >= start)) || end=$((0x$address + 0x$length))
	done < <(sections)
	echo $((start - end))
}

# link_with SECTION BYTES: the firmware's linker script, on that much content alone.
link_with() {
	printf '.section %s, "ax"\n.globl image_start\nimage_start: .space %d\n' "$1" "$2" |
		"${cross}as" -o "$work/content.o" &&
		capture "${cross}ld" -T "$build/firmware/telemark.lds" "$work/content.o" -o "$work/linked"
}

# The flash makes the boot run liblzma, which lies next to the hole.
boots_with_garbage() {
	cp "$build/telemark.lid" "$work/image" &&
		head -c "$size" /dev/zero | tr '\0' '\245' |
		dd of="$work/image" bs=1 seek="$offset" conv=notrunc status=none &&
		"$build/imc-catalog" pack --flash --check crc64 --output "$work/flash" \
			power9=hw/catalogs/power9.dts >/dev/null &&
		capture "$telemark" --timeout 120 --engine 0 --bios "$work/image" --pnor "$work/flash" \
			--payload "$build/client/calls-little.elf" "$@" &&
		grep -q 'using the catalog from flash' "$work/out" &&
		lacks '^not ok' "$work/out" && grep -q '^1\.\.[1-9]' "$work/out"
}

check "no section lies in the image's hole" avoid_the_hole sections
check "no symbol lies in the image's hole" avoid_the_hole symbols
echo "# $(unused_below) bytes below the hole are unused"
check 'less than 10 KiB is wasted below the hole' test "$(unused_below)" -lt 10240

link_with .text $((1 << 20))
check 'a MiB of code links in spite of the hole' same "$status" 0
link_with .text.head $offset
check 'content that ends right at the hole links' same "$status" 0
link_with .text.head $((offset + 1))
check 'one byte in the hole fails the link, with the fix' ended 1 'hole is not empty: in core/telemark.lds'

check 'the image boots with garbage in its hole' boots_with_garbage
check 'the image boots on the newest QEMU, which writes to the hole' boots_with_garbage --qemu latest
finish

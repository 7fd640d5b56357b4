#!/bin/sh
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# Boot with device trees that reserve memory.
set -u
. test/support/helpers.sh

probe=$build/handover/probe.elf

# boot_with PAYLOAD RESERVE_MAP_ENTRY [NODES]
boot_with() {
	: >"$work/out"
	echo "/dts-v1/; /memreserve/ $2; /include/ \"machine.dtsi\" / { ${3:-} };" |
		dtc -q -i test/boot/handover -I dts -O dtb -o "$work/tree.dtb" &&
		"$build/telemark" --machine powernv9 --cores 1 --mem 2G --qemu 10.0 --engine 0 \
			--timeout 120 --payload "$1" --qemu-arg=-dtb --qemu-arg="$work/tree.dtb" \
			>"$work/out" 2>"$work/errors" </dev/null
}

printed() {
	grep -qF -- "$1" "$work/out" && return
	grep -v '^fact [a-z]' "$work/out" | tail -n 5 - "$work/errors" | note
	return 1
}

# is_fatal RESERVE_MAP_ENTRY TEXT
is_fatal() {
	boot_with "$probe" "$1" && printed "fatal: device tree: $2"
}

regions='reserved-memory {
	#address-cells = <1>; #size-cells = <1>; ranges;
	page@10001000 { reg = <0x10001000 0x3000>; };
	in-homer@307ff000 { reg = <0x307ff000 0x1000>; };
	past-ram@7ffff000 { reg = <0x7ffff000 0x2000>; };
	anywhere { size = <0x10000>; alloc-ranges = <0x40000000 0x100000>; };
};'

boot_with "$build/client/reserved-big.elf" '0x10000000 0x2000' "$regions"
check 'calls refuse the pages that the loader reserved, and no others' \
	same "$(grep -c '^ok' "$work/out")" 6

boot_with "$probe" '0x10000000 0x2000' "$regions"
check "the HOMER moves away from the loader's reservation" \
	printed 'fact /reserved-memory/homer@7f800000 (node)'
check "the payload's reserve map has the loader's entry" \
	printed 'fact header reserve-map 0x10000000+0x2000'
check "a region's one-cell numbers reach the payload as two cells" \
	printed '/page@10001000 reg 00000000100010000000000000003000'
check 'the size of a region that the OS is to place reaches the payload as two cells' \
	printed '/anywhere size 0000000000010000'

check 'a reservation where the firmware lives is fatal' is_fatal '0x2ffff000 0x1001' \
	'the reservation at 0x2ffff000, 0x1001 long, overlaps the firmware at 0x30000000'
check "a reservation in the firmware's working space is fatal" is_fatal '0x3bffffff 1' \
	"the reservation at 0x3bffffff, 0x1 long, overlaps the firmware's working space"
finish

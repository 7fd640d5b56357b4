#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The firmware reads a flash, writes nothing to it, and names a damaged layer.
# The payload is the bare client, which boots in a fraction of Linux's time.
set -u
# shellcheck source=test/boot/flash/images.sh
. test/boot/flash/images.sh

# boot FLAG...: to the client's last line.
boot() {
	"$build/telemark" --pnor "$image" --engine 0 --timeout 120 "$@" \
		--payload "$build/client/calls-little.elf" \
		>"$records/console" 2>"$records/errors" </dev/null &&
		grep -q '^1\.\.' "$records/console"
}

# boots_with REGEX FLAG...
boots_with() {
	boot "${@:2}" && logs_once "$1"
}

# The drive is read-only, so only QEMU's trace would show an attempt to write.
flash_accesses() {
	grep -c "memory_region_ops_$1 .*name 'pnv-pnor'" "$records/errors"
}

# try_sound_image MACHINE QEMU PACK_FLAG...
try_sound_image() {
	local name="$1, QEMU $2, ${*:3}"
	pack_own "${@:3}"
	check "$name: the catalog comes from flash" boots_with 'catalog from flash' \
		--machine "$1" --qemu "$2" --qemu-arg=-trace --qemu-arg='memory_region_ops_*'
	check "$name: QEMU traces reads of the flash" test "$(flash_accesses read)" -gt 0
	check "$name: and no write" same "$(flash_accesses write)" 0
}

try_sound_image powernv9 7.2 --ecc --signed
try_sound_image powernv10 7.2 --check none
try_sound_image powernv10 10.0 --check crc64

pack power10=hw/catalogs/power10.dts power11=hw/catalogs/power10.dts
check 'a Power11 takes its own catalog, and borrows none' \
	boots_with 'catalog from flash, version 0x1[^;]*$' --machine powernv11 --qemu latest
pack power9=hw/catalogs/power9.dts
check 'a Power11 with no catalog to borrow takes the built-in one' \
	boots_with 'built-in catalog: IMCC: .* 0x00820200 or 0x00800200' --machine powernv11 --qemu latest

pack_own --ecc && flip_in_stream 0x10
check 'one flipped bit leaves the catalog usable' boots_with 'catalog from flash'
check 'a corrected bit is logged' grep -q 'ECC corrected.*flipped bits: 1$' "$records/console"

for layer in hiomap ffs-header ffs-entry ecc signed imcc xz tree; do
	damage $layer
	check "$layer: damage gives the built-in catalog, and one line with the cause" \
		boots_with "built-in catalog: $cause" --qemu "$qemu"
done
finish

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# Make flash images, sound and damaged, in the test's own folder.

# shellcheck source=external/selftest/tap.sh
. external/selftest/tap.sh

build=${BUILD:-build}
records=$build/test-logs/flash/$(IFS=, && echo "$(basename "$0" .sh)${*:+,$*}")
image=$records/flash
rm -rf "$records"
mkdir -p "$records"
echo "# the images and logs are in $records"

# pack ARGUMENT...
pack() {
	"$build/imc-catalog" pack --flash --output "$image" "$@" >"$records/pack" 2>&1 ||
		bail_out "cannot pack: $(<"$records/pack")"
}

pack_own() {
	pack "$@" power9=hw/catalogs/power9.dts power10=hw/catalogs/power10.dts
}

# offset_of REGEX: of its first match in the image.
offset_of() {
	LC_ALL=C grep -obUaP -- "$1" "$image" | head -n 1 | cut -d : -f 1
}

# flip OFFSET MASK...: those bits, in the bytes from there on.
flip() {
	local at=$(($1)) mask byte
	for mask in "${@:2}"; do
		byte=$(od -An -tu1 -j "$at" -N 1 "$image")
		printf %b "\\x$(printf %x $((byte ^ mask)))" |
			dd of="$image" bs=1 seek="$at" conv=notrunc status=none
		at=$((at + 1))
	done
}

# flip_in_stream MASK: in the first catalog's compressed data.
flip_in_stream() {
	flip "$(offset_of '\xfd7zXZ') + 100" "$1"
}

# QEMU 7.2 maps only the first 64 MiB, so move the partition up by that much.
move_out_of_reach() {
	local entry
	entry=$(offset_of IMA_CATALOG)
	flip "$entry + 16" 0 0 0x40 0
	flip "$entry + 124" 0 0 0x40 0
	truncate -s 128M "$image"
}

# damage LAYER: make a POWER9 image that is faulty there alone. Sets the $qemu to
# boot it on, and a regular expression for the $cause that the firmware must give.
# shellcheck disable=SC2034
damage() {
	qemu=10.0
	case $1 in
	hiomap)
		pack_own && move_out_of_reach
		qemu=7.2 cause="HIOMAP: the BMC's window does not reach"
		;;
	ffs-header)
		pack_own && flip 24 1
		cause="FFS: the header's checksum"
		;;
	ffs-entry)
		pack_own && flip "$(offset_of IMA_CATALOG) + 19" 1
		cause='FFS: the checksum of the entry IMA_CATALOG'
		;;
	ecc)
		pack_own --ecc && flip_in_stream 0x11
		cause='ECC: .*beyond repair'
		;;
	signed)
		pack_own --signed && flip "$(offset_of '\x17\x08\x20\x11')" 1
		cause='.*0x16082011.*signed container'
		;;
	imcc)
		pack_own && flip "$(offset_of IMCC) + 7" 2
		cause='IMCC: unknown version 3'
		;;
	xz)
		pack_own && flip_in_stream 1
		cause='xz: the data is corrupt'
		;;
	tree)
		dtc -q -O dtb hw/catalogs/power9.dts | head -c 1000 >"$records/cut.dtb"
		pack --force power9="$records/cut.dtb"
		cause='device tree: '
		;;
	*) bail_out "unknown layer '$1'" ;;
	esac
}

# logs_once REGEX: the console has one line on the catalog in use, and it says that.
logs_once() {
	local lines
	lines=$(grep -a 'imc: using the' "$records/console")
	[[ $lines != *$'\n'* && $lines =~ imc:\ using\ the\ $1 ]] && return
	printf 'expected: %s\n     got: %s\n' "$1" "$lines" | note
	return 1
}

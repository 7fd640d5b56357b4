#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# An image that is neither raw nor a self-contained qcow2 is refused by name, and left as it was.
. test/support/helpers.sh
. test/tools/launcher/images.sh

image=$work/image

is_refused() {
	cp "$image" "$work/before"
	refuses_in_one_line 125 "$1" "$telemark" --disk "$image" --cmd true &&
		cmp "$image" "$work/before"
}

while read -r name offset magic; do
	rm -f "$image"
	truncate -s 4096 "$image"
	put "$image" "$offset" "$magic"
	check "refuses $name, known by the bytes at $offset" is_refused "in the $name format"
done <<'END'
VMDK 0 KDMV
VMDK 0 # Disk DescriptorFile
VDI 64 \x7f\x10\xda\xbe
VHDX 0 vhdxfile
VHD 0 conectix
VHD 3584 conectix
QED 0 QED
Parallels 0 WithouFreSpacExt
DMG 3584 koly\0\0\0\x04
END

for packer in gzip xz; do
	head -c 4096 /dev/zero | $packer >"$image"
	check "refuses an image that $packer packed" is_refused "$packer format.*unpack it"
done

tar cf "$image" README.md
check 'refuses a tar archive, such as an OVA' is_refused 'tar format.*unpack it'

while read -r offset byte cause; do
	make_qcow2 "$image"
	put "$image" "$offset" "$byte"
	check "refuses a qcow2 that $cause" is_refused "$cause"
done <<'END'
7 \x01 is in the old qcow format
15 \x70 names a backing file
35 \x02 is encrypted
79 \x02 is marked as corrupt
79 \x04 names a data file
END
finish

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# Disk images for the launcher's tests.

# put FILE OFFSET BYTES, where the bytes may be escaped as for printf.
put() {
	printf '%b' "$3" | dd of="$1" bs=1 seek=$(($2)) conv=notrunc status=none
}

# An empty disk of 64 MiB in four clusters: the header, two of reference counts, and the top table.
make_qcow2() {
	rm -f "$1"
	truncate -s 256K "$1"
	put "$1" 0 'QFI\xfb\0\0\0\x03'
	put "$1" 23 '\x10\0\0\0\0\x04'
	put "$1" 39 '\x01\0\0\0\0\0\x03'
	put "$1" 53 '\x01\0\0\0\0\0\x01'
	put "$1" 99 '\x04\0\0\0\x68'
	put "$1" 0x10005 '\x02'
	put "$1" 0x20000 '\0\x01\0\x01\0\x01\0\x01'
}

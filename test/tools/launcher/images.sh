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

# make_ext4 FILE TREE SIZE [FLAG...]: root owns the files.
make_ext4() {
	rm -f "$1"
	fakeroot /sbin/mkfs.ext4 -q -d "$2" "${@:4}" "$1" "$3" >/dev/null
}

# make_partitioned FILE SYSTEM...: as in Debian's cloud images, a GPT with a PReP boot partition
# and then a partition for each file system. Partition N has the name partN, and a UUID ending in N.
make_partitioned() {
	local image=$1 system start=4096 number=2 sectors
	local table=$'label: gpt\nstart=2048,size=2048,type=9E1A2D38-C612-4316-AA26-8B49521E5A8B\n'
	rm -f "$image"
	for system in "${@:2}"; do
		sectors=$(($(stat -c %s "$system") / 512))
		table+="start=$start,size=$sectors,name=part$number,uuid=01234567-89AB-CDEF-0123-00000000000$number"$'\n'
		dd if="$system" of="$image" bs=1M seek=$((start / 2048)) conv=sparse status=none
		start=$((start + sectors)) number=$((number + 1))
	done
	truncate -s $(((start + 2048) * 512)) "$image"
	/sbin/sfdisk --quiet --wipe-partitions never --no-reread --no-tell-kernel "$image" <<<"$table" 2>/dev/null
}

# is_clean FILE: a raw ext4 has no error, and nothing is left in its journal.
is_clean() {
	/sbin/dumpe2fs -h "$1" >"$1.facts" 2>&1 && lacks needs_recovery "$1.facts" &&
		/sbin/e2fsck -fn "$1" >"$1.facts" 2>&1
}

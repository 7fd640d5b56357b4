#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# A file system of the host that fills up is named as the cause, and never passes for success.
. test/support/helpers.sh
. test/tools/launcher/images.sh

if [[ ! ${IN_OWN_MOUNTS:-} ]]; then
	unshare --map-root-user --mount true 2>/dev/null ||
		{ skip 'a full file system is reported' 'no mount namespace' && finish; }
	clean_up
	IN_OWN_MOUNTS=1 exec unshare --map-root-user --mount "$0"
fi
small=$work/small
mkdir "$small"
mount -t tmpfs -o size=8m tmpfs "$small" || bail_out 'cannot mount a tmpfs'

capture "$telemark" --ram-file "$small/ram" --cmd true
check 'a RAM file that fills its file system says so' ended 125 "'$small/ram' became full"
check 'a RAM file that filled its file system gives the room back' test ! -s "$small/ram"

capture "$telemark" --ram-file "$work/ram" --bios skiboot --timeout 2
capture "$telemark" --ram-file "$work/ram" --bios skiboot --timeout 1
check "a RAM file that holds no tree of Telemark's is taken again" ended 124 'timed out'

capture "$telemark" --cores 1 --share-exclusive "$small:/mnt" --cmd 'head -c 16000000 /dev/zero >/mnt/big; true'
check 'a write that did not fit into a share fails the run' \
	ended 125 'reached the host: No space left on device'
rm "$small/big"

# The guest cannot see this loss: by the end, the file system and its partition are closed.
truncate -s 65M "$small/disk"
put "$small/disk" 446 '\0\0\0\0\x83\0\0\0\0\x08\0\0\0\0\x02\0'
put "$small/disk" 510 '\x55\xaa'
capture "$telemark" --cores 1 --disk "$small/disk" --cmd 'mke2fs /dev/vda1 && mkdir /mnt &&
	mount /dev/vda1 /mnt && yes | head -c 16000000 >/mnt/big; umount /mnt; true'
check 'a write that did not fit into a partition fails the run' \
	ended 125 "the disk '$small/disk' reached the host: No space left on device"
umount "$small"
finish

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=dash
#
# The part of set-up that mounts folders of the host.

# Sets $mount_point. A boot disk has its own way.
make_mount_point() {
	mount_point=$1
	try "make the folder $1" mkdir -p "$1"
}

# mount_9p TAG OPTIONS PATH
mount_9p() {
	make_mount_point "$3"
	try "mount $3" mount -t 9p -o "trans=virtio,version=9p2000.L,msize=512000,$2" "$1" "$mount_point"
}

# share TAG ro|rw PATH
#
# Linux never checks a cached page against the host's file, so only cache=none is right. With
# cache=readahead, a reader gets zeros for what the host appends. With cache=mmap, a mere stat()
# can also shorten a file that is being written.
share() {
	mount_9p "$1" "cache=none,$2" "$3"
}

# exclusive_share TAG PATH
#
# With cache=loose, Linux trusts its own idea of a file's size, so stat() does no harm.
exclusive_share() {
	mount_9p "$1" cache=loose "$2"
	note_caches
}

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=dash
#
# The part of set-up that mounts folders of the host.

# mount_9p TAG OPTIONS PATH
mount_9p() {
	try "make the folder $3" mkdir -p "$3"
	try "mount $3" mount -t 9p -o "trans=virtio,version=9p2000.L,msize=512000,$2" "$1" "$3"
}

# cache=mmap reads ahead and writes behind, but still sees the host's changes to a folder.
share() {
	mount_9p "$1" "cache=mmap,$2" "$3"
}

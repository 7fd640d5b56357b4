#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Whatever has happened to the saved guests, a run is right, and the next is quick where it can be.
. test/support/helpers.sh
. test/support/own-cache.sh

if [[ ! ${IN_OWN_MOUNTS:-} ]] && unshare --map-root-user --mount true 2>/dev/null; then
	clean_up
	IN_OWN_MOUNTS=1 exec unshare --map-root-user --mount "$0"
fi
use_own_cache "$work/cache"

# Prints the boot's name, or what went wrong.
run() {
	"$telemark" --cores 1 --cmd "$name_boot; exit 3" "$@" 2>&1 </dev/null
	(($? == 3)) || echo 'wrong status'
}

is_right() {
	[[ $1 =~ ^[0-9a-f]{32}\ \ -$ ]] || same "$1" "a boot's name"
}

# The run after the mishap boots and saves, and the next resumes.
recovers() {
	local before=$boot
	boot=$(run)
	is_right "$boot" && [[ $boot != "$before" ]] && same "$(run)" "$boot"
}

run >"$work/one" &
run >"$work/other"
wait $!
boot=$(run)
image=$(echo "$store"/*)
check 'one of two first runs at once is right' is_right "$(<"$work/one")"
check 'and so is the other' is_right "$(<"$work/other")"
check 'they leave one image' test -f "$image"
check 'which is of one of their boots' has "^$boot" <(cat "$work"/{one,other})

printf damage | dd of="$image" bs=1 seek=$(($(stat -c %s "$image") - 5000)) conv=notrunc status=none
check 'a damaged image is replaced' recovers
truncate -s 50M "$image"
check 'half an image is replaced' recovers
rm "$image"
run --mem 1G >/dev/null
mv "$store"/* "$image"
check "another machine's image is replaced" recovers
"$telemark" --cores 1 --timeout 20 --cmd 'sleep 100' 2>/dev/null </dev/null
check 'the image of a run that hung is replaced' recovers
rm "$image" && mkfifo "$image"
check 'a pipe in its place is replaced' recovers

if [[ ! ${IN_OWN_MOUNTS:-} ]]; then
	skip 'a read-only and a full cache give right runs' 'no mount namespace'
	finish
fi
mount --bind -o ro "$store" "$store" || bail_out 'cannot mount'
check 'a read-only cache still serves its image' same "$(run)" "$boot"
check 'and a run without one is right' is_right "$(run --mem 1G)"
umount "$store"
for size in 8m 300m; do
	mount -t tmpfs -o size=$size,mode=700 tmpfs "$store" || bail_out 'cannot mount'
	check "with only $size free, a run is right" is_right "$(run)"
	check 'and leaves the room free' same "$(ls -A "$store")" ''
	umount "$store"
done
finish

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# --root, through make's variables: the user's tree is the root, and stays as it was.
. test/support/helpers.sh
. test/support/network.sh

move_to_near_host "$@" || { skip 'a tree works as the root' 'no network namespace' && finish; }
mkdir -p "$work/root/etc" "$work/a b" "$work/c"
echo mine >"$work/root/etc/hostname"
capture env -u MAKEFLAGS make run BUILD="$build" CORES=1 ROOT="$work/root" NET=1 \
	FORWARD=4793:4793/udp KEY="$work/key" \
	SHARE="'$work/a b:/one' $work/c" CMD="cat /etc/hostname >/one/name; echo changed >/etc/hostname
	busybox stat -c %a:%u /etc/telemark/key | cat - /etc/telemark/key >$work/c/key
	perf --version >$work/c/perf; grep -c nameserver /etc/resolv.conf"
check 'a tree with no programs works as the root' same "$status $(<"$work/out")" '0 1'
check "the guest sees the tree's files" same "$(<"$work/a b/name")" mine
check "the guest's own perf runs in another root" has 'perf version' "$work/c/perf"
check "the key is root's private file there" same "$(<"$work/c/key")" "600:0"$'\n'"$(<"$work/key")"
check 'the tree stays as it was' same "$(find "$work/root" -type f -exec cat {} +)" mine
finish

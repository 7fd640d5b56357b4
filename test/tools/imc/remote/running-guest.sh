#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# A running guest's nest areas are where the launcher says, in its RAM file: running-guest.sh PROCESSOR
set -u
. test/tools/imc/records.sh

# sum_of CHIP
sum_of() {
	local offset length
	IFS=: read -r offset length < <(grep -oP "^telemark: nest area of chip $1: .*:\K\d+:\d+$" "$records/errors")
	tail -c +$((offset + 1)) "$work/ram" | head -c "$length" | md5sum
}

"$telemark" --machine "powernv${1#power}" --chips 2 --cores 1 --ram-file "$work/ram" --share "$work:/mnt" \
	--file test/tools/imc/guest/record-imc --file external/selftest/tap.sh --timeout 800 \
	--cmd 'record-imc exports >/dev/null; cp /tmp/records/* /mnt; : >/mnt/ready
		until [ -e /mnt/seen ]; do sleep 0.1; done' >"$records/out" 2>"$records/errors" &
launcher=$!
until [[ -e $work/ready ]]; do
	kill -0 $launcher 2>/dev/null || bail_out "the guest has ended: $(<"$records/errors")"
	sleep 0.1
done

check 'in the guest, imc-rdma serve and get give the export' cmp "$work/fetched" "$work/area0"
check 'an export is a whole nest area' same "$(wc -c <"$work/area0")" 262144
check 'the chips have counted different things' test "$(sum_of 0)" != "$(sum_of 1)"
for chip in 0 1; do
	check "the RAM file holds chip $chip's export" same "$(sum_of $chip)" "$(md5sum <"$work/area$chip")"
done
: >"$work/seen"
wait $launcher
check 'Linux runs to the end and powers off' same $? 0
check 'the engine model reports no misuse' lacks 'imc-engine: misuse' "$records/errors"
check 'the RAM file stays' test -s "$work/ram"
finish

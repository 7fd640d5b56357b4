#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Resumed runs in a row on a busy host, each of which counts a known loop: resumes.sh MACHINE COUNT
# shellcheck disable=SC2016 # the guest expands these
. test/support/helpers.sh
. test/support/own-cache.sh

machine=${1:?the first argument is the machine} runs=${2:?the second is the number of runs}
loop=$((1 << 28))
# A flaw may lie in the moment of saving, so there are many images.
runs_of_an_image=20

use_own_cache "$work/cache"
for _ in $(seq "$(nproc)"); do
	while :; do :; done &
done

run() {
	"$telemark" --machine "$machine" --cmd "$name_boot"'
		. /etc/telemark/events.sh
		perf stat -x , -e thread_imc/$user_event/ taskset -c '"$1"' workload loop' 2>&1 </dev/null
	echo "status $?"
}

resumed=0 ended=0
for ((i = 0; i < runs; i++)); do
	if ((i % runs_of_an_image == 0)); then
		rm -f "$store"/*
		boot=$("$telemark" --machine "$machine" --cmd "$name_boot" </dev/null)
	fi
	run $((i % 2)) >"$work/out"
	same "$(head -n 1 "$work/out")" "$boot" && ((++resumed))
	has '^status 0$' "$work/out" && ((++ended))
	awk -F , '/thread_imc/ { printf "%.0f\n", $1 }' "$work/out" >>"$work/counts"
done

sort -n "$work/counts" | sed -n '1s/^/# least /p; $s/^/# most /p'
check "all $runs runs resume" same "$resumed" "$runs"
check 'and none hangs or fails' same "$ended" "$runs"
check 'and each counts the loop within 0.2%' same "$runs" \
	"$(awk -v loop=$loop '$1 > loop * 0.998 && $1 < loop * 1.002' "$work/counts" | wc -l)"
finish

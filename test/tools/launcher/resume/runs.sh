#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# A resumed guest is the run's own, and a program cannot tell it from one that was booted.
# runs.sh [FLAG...]
# shellcheck disable=SC2016 # the guest expands these
. test/support/helpers.sh
. test/support/own-cache.sh

use_own_cache "$work/cache"
flags=("$@")
notice='^telemark: the kernel "latest" is'
guest() {
	"$telemark" "${flags[@]}" "$@" </dev/null
}

echo 'first-run-secret' >"$work/secret"
guest --file "$work/secret" --cmd "$name_boot; touch /tmp/left # first-run-secret" >"$work/first"
check 'the first run saves one guest, for its user alone' \
	same "$(stat -c %a "$store" "$store"/*)" $'700\n600'
check "the image has nothing of that run's command and files" lacks first-run-secret "$store"/*

head -c 700000 /dev/urandom >"$work/data"
for run in 1 2; do
	earliest=$(date +%s)
	guest --file "$work/data" --cmd "$name_boot"'
		date +%s; date -d "$(cat /sys/class/rtc/rtc0/date /sys/class/rtc/rtc0/time | xargs)" +%s
		md5sum </bin/data; ls /tmp /bin/secret 2>/dev/null | xargs
		head -c 16 /dev/urandom | md5sum; cat /proc/sys/kernel/random/boot_id
		grep -E "stack|heap" /proc/$$/maps | xargs' >"$work/$run"
	latest=$(date +%s)
done
mapfile -t told <"$work/2"
is_now() {
	echo "# $1, of $earliest to $latest"
	(($1 >= earliest - 1 && $1 <= latest + 1))
}
check 'later runs resume that boot' same "$(head -qn 1 "$work"/[12] | uniq)" "$(<"$work/first")"
check 'a resumed guest has the right time' is_now "${told[1]}"
check 'and so has its real-time clock' is_now "${told[2]}"
check 'it has its own files' same "${told[3]}" "$(md5sum <"$work/data")"
check "and none of another run's" same "${told[4]}" /tmp:
check "random numbers, the boot's name and a program's addresses differ between runs" \
	same "$(tail -qn 3 "$work"/[12] | sort -u | wc -l)" 6

survey='env | sort; umask; pwd; ulimit -a | grep -v "signals\|process"; ls /proc/$$/fd
	grep -E "^(Sig[BI]|Cap|Cpus_allowed_list)" /proc/$$/status; od -An -tx4 /dev/cpu_dma_latency
	find /bin /etc /lib /usr ! -type d | sort | xargs stat -c "%N %a %s"; stat -c %Y /bin/data
	cat /proc/cmdline /proc/sys/kernel/tainted; ls /sys/bus/event_source/devices
	echo error >&2; exit 7'
surveyed() {
	guest --file "$work/data" --cmd "$name_boot; $survey" "$@" 2>&1 | grep -v "$notice"
	echo "status ${PIPESTATUS[0]}"
}
surveyed >"$work/resumed"
surveyed --cold >"$work/cold"
check 'the survey ends as it should' same "$(tail -n 2 "$work/resumed")" $'error\nstatus 7'
check '--cold boots anew' lacks "^$(<"$work/first")" "$work/cold"
check 'and gives a program the same surroundings' diff <(sed 1d "$work/resumed") <(sed 1d "$work/cold")

capture guest --file external/selftest/tap.sh --file external/selftest/guest/counts.sh --cmd '
	. /bin/counts.sh
	echo 0 >/sys/devices/system/cpu/cpu$last_cpu/online
	echo 1 >/sys/devices/system/cpu/cpu$last_cpu/online
	perf stat -x , -o /tmp/counts -e thread_imc/$user_event/ taskset -c $last_cpu workload loop
	near $((1 << 28)) 2 "$(awk -F , "/thread_imc/ { printf \"%.0f\", \$1 }" /tmp/counts)" &&
		echo "boot $BOOT_COUNT counts"
	echo "boot $BOOT_COUNT is in $(date +%Y)"
	[ $BOOT_COUNT = 2 ] || { date -s 2040-06-01 && hwclock -w && reboot; }'
check 'a resumed guest counts on a CPU that has been offline' has '^boot 1 counts' "$work/out"
check 'and again after a reboot, which gives it its files anew' has '^boot 2 counts' "$work/out"
check 'and keeps the clock that it set' has '^boot 2 is in 2040' "$work/out"
check 'with no message' same "$status$(grep -v "$notice" "$work/err")" 0
finish

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# However a run is ended, what the guest wrote reaches the host, or the launcher says that it did not:
# saving.sh [whole]. Each ending takes a boot, so without "whole" only Ctrl-C is tried.
# shellcheck disable=SC2016 # the guest expands these
. test/support/helpers.sh
. test/tools/launcher/images.sh

guest=("$telemark" --cores 1 --engine 0 --share-exclusive "$work/share:/share")
mkdir "$work/share"

# The file stays open, so its text is only in the guest's cache.
job='exec 3>/share/log; seq 100 >&3; echo "written $((1 + 1))"'

is_saved() {
	cmp "$work/share/log" <(seq 100) && rm "$work/share/log"
}

# start FLAG...: in a process group of its own, as a shell's job is, and wait until it has written.
start() {
	: >"$work/out"
	set -m
	"${guest[@]}" "$@" >"$work/out" 2>"$work/err" </dev/null &
	launcher=$!
	set +m
	eventually grep -q 'written 2' "$work/out" || bail_out 'the guest wrote nothing'
}

wait_for_launcher() {
	status=0
	wait "$launcher" 2>/dev/null || status=$?
}

make_qcow2 "$work/disk"
start --disk "$work/disk" --cmd 'mke2fs -F /dev/vda >/dev/null && mkdir /mnt && mount /dev/vda /mnt
	seq 100000 >/mnt/numbers; cat /sys/block/vda/size
	truncate -s 1M /mnt/image && losetup -f /mnt/image
	trap "telemark-session flush; echo bye >/mnt/last; exit" TERM; '"$job"'; while :; do sleep 1; done'
kill -INT -- "-$launcher"
wait_for_launcher
check 'Ctrl-C ends the launcher by its signal, with no complaint' same "$status$(grep telemark "$work/err")" 130
check 'Ctrl-C saves a share' is_saved
check 'a qcow2 image has its virtual size' has '^131072$' "$work/out"
[[ ${1:-} ]] || finish

# A busy host needs a longer limit to get through the boot.
for ((seconds = 10; seconds < 700; seconds *= 2)); do
	capture "${guest[@]}" --timeout $seconds --disk "$work/disk" --cmd '
		mkdir /mnt && mount -r /dev/vda /mnt; md5sum </mnt/numbers; cat /mnt/last
		dmesg | grep "vda.*unchecked"; '"$job"'; sleep 1000'
	grep -q 'written 2' "$work/out" && break
done
check 'Ctrl-C left a clean disk, with what a program wrote as it ended' \
	same "$(<"$work/out")" "$(seq 100000 | md5sum && printf 'bye\nwritten 2')"
check 'a time-out is still one' ended 124 'timed out'
check 'a time-out saves a share' is_saved

"${guest[@]}" --cmd "$job; yes" | head -n 1 >/dev/null
check 'a reader that goes away lets the guest save' is_saved

type_quit_key() {
	eventually grep -aqs 'telemark:/tmp#' "$work/screen" && printf '%s\r' "$job" &&
		eventually grep -aq 'written 2' "$work/screen" && printf '\035' &&
		eventually grep -aq 'telemark: stopped by Ctrl-]' "$work/screen"
}
type_quit_key | SHELL=/bin/bash script -qc "${guest[*]@Q} --shell" /dev/null >"$work/screen"
check 'Ctrl-] saves a share' is_saved

start --cmd "trap '' TERM; $job; sleep 1000"
kill -TERM "$launcher"
wait_for_launcher
check 'a program that had to be killed is reported' ended 143 'files may be unfinished'

# This guest stays alive, but can never write its share out.
stuck=(--cmd "$job"'; mkdir /tmp/m; truncate -s 1M /tmp/fs; mke2fs -F /tmp/fs >/dev/null
	mount -o loop /tmp/fs /tmp/m; fsfreeze --freeze /tmp/m; echo stuck; touch /tmp/m/file')
start "${stuck[@]}"
eventually grep -q stuck "$work/out"
qemu=$(pgrep -P "$launcher")
kill -TERM "$launcher"
check 'a long wait for the guest is explained' eventually grep -q 'waiting for the guest' "$work/err"
kill -TERM "$launcher"
wait_for_launcher
check 'a second signal ends the guest, and says what that costs' ended 143 'because it was ended at once'
check 'a second signal leaves no QEMU' is_gone "$qemu"

capture "${guest[@]}" --cmd '[ $BOOT_COUNT = 2 ] || echo b >/proc/sysrq-trigger; echo c >/proc/sysrq-trigger'
check 'a crash says that nothing was saved' ended 125 'did not save its shares and disks, because it crashed'
check 'a reset that skips the saving fails the run' ended 125 'restarted without saving'

# Each number goes to the exclusive share first, so that file can never be behind.
mkdir "$work/plain"
count='(i=0; while :; do echo $((i += 1)) >&3; echo $i >&4; done) 3>/share/$BOOT_COUNT 4>/plain/$BOOT_COUNT &
	until [ -s /plain/$BOOT_COUNT ]; do sleep 0.1; done'
capture "${guest[@]}" --kexec --share "$work/plain:/plain" --cmd "$count; kexec-then '$count'"
has_every_number() {
	same "$status" 0 && cmp -n "$(wc -c <"$work/plain/$1")" "$work/"{plain,share}"/$1"
}
check "a kexec keeps a background program's writes" has_every_number 1
check "the command's end keeps a background program's writes" has_every_number 2
finish

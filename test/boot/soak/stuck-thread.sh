#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# A kdump while another thread has stopped inside an IMC call: stuck-thread.sh MACHINE
# gdb catches the thread at START's SCOM write, where it holds its core's lock and the
# XSCOM lock, and sends it into an endless loop.
set -u
. test/boot/soak/soak.sh

chips=1 threads=1
store=$("${CROSS:-powerpc64le-linux-gnu-}objdump" --disassemble=timc_start "$build/telemark.elf" |
	awk '/stdcix/ { print "0x" $1 ; exit }')

# shellcheck disable=SC2016 # they are gdb's variables
trap_a_thread() {
	eventually test -S "$work/gdb" &&
		exec gdb-multiarch --batch --nx "$build/telemark.elf" -ex "target remote $work/gdb" \
			-ex "break *${store%:}" -ex continue -ex delete \
			-ex 'set $pc = $r1 - 512' -ex 'set {int} $pc = 0x48000000' \
			-ex 'printf "trapped PIR %d\n", $pir' -ex detach
}

# With panic=0, Linux would wait for an operator to reset the thread that does not answer.
trap_a_thread >"$records/gdb" 2>&1 &
check 'the machine runs to the end and powers off' run_guest "
	kexec-then --on-crash \"\$(export -p | grep -E ' (CHIPS|CORES|THREADS)=')
		check-crash-kernel
		check-health
		cat /sys/firmware/opal/msglog\"
	taskset -c 0 crash-when-counting" --kexec --append panic=1 --qemu-arg=-S \
	--qemu-arg=-gdb --qemu-arg="unix:$work/gdb,server=on,wait=off"
check "gdb stopped the second core's thread inside START" has '^trapped PIR 4$' "$records/gdb"
judge_run 2
check 'the firmware names the thread that kept the lock' \
	has 'core 1: PIR 0x4 has not finished its call' "$records/tap"
finish

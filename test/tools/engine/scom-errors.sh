#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Each answer of XSCOM, from the model through the firmware to Linux's user: scom-errors.sh MACHINE
# Core N fails its STARTs in the Nth way, and core 0 is busy for a while.
# shellcheck disable=SC2016 # the guest expands these
. test/support/helpers.sh

errors=('busy:busy' 'offline:chiplet offline' 'partial-good:chiplet not configured' 'address:bad address'
	'clock:clock error' 'parity:parity error' 'timeout:bus timeout' 'no-reply:no reply')
options=fail-scom=0:0:start:1-5:busy,late=0:20
for i in "${!errors[@]}"; do
	options+=,fail-scom=0:$((i + 1)):start:all:${errors[i]%:*}
done

capture "$telemark" --machine "$1" --cores 9 --timeout 900 --engine-options "$options" --cmd '
	perf stat -x , -C 0 -e core_imc/CPM_NON_IDLE_INST/ taskset 1 workload loop 1000000 2>&1 | sed "s/^/0: /"
	for cpu in $(seq 8); do
		perf stat -vv -C $cpu -e core_imc/CPM_NON_IDLE_INST/ true 2>&1 | grep -m 1 "open failed" | sed "s/^/$cpu: /"
	done
	cat /sys/firmware/opal/msglog
	imc status
	ls /sys/bus/event_source/devices'
check 'the launcher takes a QEMU that can fail a SCOM, and says so' ended 0 'cannot fail a SCOM'
check 'a busy unit that recovers costs no failure' has '^0: [1-9][0-9]*,' "$work/out"
check 'a busy unit that recovers is not reported' lacks 'chip 0 core 0[: ].*(writing|failed)' "$work/out"
for i in "${!errors[@]}"; do
	core=$((i + 1)) error=${errors[i]%:*}
	check "START returns HARDWARE after \"$error\"" has "^$core: .*error -6" "$work/out"
	check "the log names \"$error\"" has "imc: chip 0 core $core: writing 0xe8.*: .*${errors[i]#*:}" "$work/out"
	check "imc status names the core that answers \"$error\"" has "chip 0 core $core failed" "$work/out"
done
check 'the log shows the registers as they were written' has 'core 6 PDBAR .*: page 0x[1-9a-f]' "$work/out"
check 'a microcode that starts 20 ms late keeps its nest' has '^nest_mcs01_imc' "$work/out"

check 'a core that the machine lacks is refused' refuses 125 'core 2 of chip 0, which' \
	"$telemark" --machine "$1" --engine-options fail-scom=0:2:any
check 'a QEMU that cannot fail a SCOM is refused' refuses 125 'needs QEMU 10.1' \
	"$telemark" --machine "$1" --qemu 10.0 --engine-options fail-scom=0:0:any
finish

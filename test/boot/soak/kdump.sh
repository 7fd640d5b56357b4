#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# A panic with counters running, and a crash kernel after it: kdump.sh MACHINE
set -u
. test/boot/soak/soak.sh

cores=1

check 'the machine runs to the end and powers off' run_kernels "
	count-and-leave core core nest
	check-health
	kexec-then --crash \"\$(export -p | grep -E ' (CHIPS|CORES|THREADS)=')
		check-crash-kernel
		check-health\""
judge_run 4
check 'Linux panicked once, as it was told to' same \
	"$(grep -ao 'Kernel panic[[:print:]]*' "$records/console")" \
	'Kernel panic - not syncing: sysrq triggered crash'
judge_handovers 1
finish

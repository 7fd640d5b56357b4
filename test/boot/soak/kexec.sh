#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# kexecs in a row, with counters running: kexec.sh MACHINE COUNT
set -u
. test/boot/soak/soak.sh

kexecs=${2:?the second argument is the number of kexecs}

# Every kernel runs this from the top.
guest_command() {
	cat <<-END
		echo "# kernel \$BOOT_COUNT"
		if [ \$((BOOT_COUNT % 2)) = 1 ]; then left=core; else left=trace; fi
		if [ \$BOOT_COUNT -le $kexecs ]; then
			count-and-leave \$left core nest thread trace
			check-health
			kexec-then "\$(cat /etc/telemark/command)"
		else
			soak-hotplug 0
			check-health
		fi
	END
}

check 'the machine runs to the end and powers off' run_kernels "$(guest_command)"
judge_run $((2 * (kexecs + 1)))
judge_handovers "$kexecs"
finish

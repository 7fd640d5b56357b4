#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# perf against CPU hotplug: hotplug.sh MACHINE SECONDS
set -u
. test/boot/soak/soak.sh

if [[ ! ${2:-} =~ ^[0-9]+$ ]]; then
	echo "Bail out! the soak's length must be a number of seconds, not '${2:-}'"
	exit 2
fi

check 'the machine runs to the end and powers off' run_guest "soak-hotplug $2; check-health"
judge_run 2
finish

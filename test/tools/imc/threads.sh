#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# imc opens a core's events on the CPU that the PMU names, so that Linux can move them.
set -u
. test/tools/imc/records.sh

boot 'record-imc threads' --chips 1 --threads 2
check "a core keeps its counts when a thread that does not count for it goes offline" \
	holds threads '.cores[1].user_instructions.value | near(134217728; 0.05)'
finish

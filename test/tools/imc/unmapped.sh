#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# imc reads nothing that Linux has not mapped, which would panic the kernel.
set -u
. test/tools/imc/records.sh

boot 'record-imc status formats nobody' --chips 1 --mem 2G --append mem=1G

check 'status names the cause' json_holds status.json 'missing("not-mapped") | length == 1'
check 'status does not read the nest export' json_holds status.json '.chips[0].microcode_now == null'
check 'status still reads imc_state, which is mapped' json_holds status.json '.cores | length == 2'
check 'stat has no memory metrics, and says why' json_holds stat.json \
	'.chips[0].memory_read_bytes.not_available | test("not mapped")'
check 'stat still counts instructions' json_holds stat.json '.cores[0].instructions.value != null'
check 'status names the cause to an ordinary user too' json_holds nobody-status \
	'missing("not-mapped") | length == 1'
finish

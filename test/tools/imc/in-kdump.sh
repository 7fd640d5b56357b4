#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# imc explains a kdump kernel, in which Linux registers no IMC PMU: in-kdump.sh [FLAG...]
set -u
# shellcheck source=test/tools/imc/records.sh
. test/tools/imc/records.sh

# With four chips, the HOMERs lie beyond what a crash kernel maps.
boot "kexec-then --crash 'record-imc status formats unmapped_export'" --kexec --chips 4 --cores 1 "$@"
check 'status blames kdump for every PMU' json_holds status.json \
	'(.pmus | length > 0) and missing("kdump")[0].units == [.pmus[].name]'
check 'stat points to status' was_refused stat 1 'imc status'
check 'imc-rdma does not serve an export that is not mapped' says export.errors 'could panic Linux'
check 'cat gets an error for it, and no panic' was_refused cat-export 1 'No such device'
check 'an export that is mapped can be read' test -s "$records/cat-state"
finish

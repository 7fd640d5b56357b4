#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# imc explains a kdump kernel, in which Linux registers no IMC PMU.
set -u
# shellcheck source=test/tools/imc/records.sh
. test/tools/imc/records.sh

boot "kexec-then --crash 'record-imc status formats unmapped_export'" --kexec
check 'status blames kdump for every PMU' json_holds status.json \
	'(.pmus | length > 0) and missing("kdump")[0].units == [.pmus[].name]'
check 'stat points to status' was_refused stat 1 'imc status'
check 'imc-rdma does not serve an export that is not mapped' says export.errors 'could panic Linux'
finish

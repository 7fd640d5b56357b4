#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# With mem=, Linux still maps every chip's HOMER, so reading one is no panic: unmapped.sh [port]
set -u
. test/tools/imc/records.sh

flags=() limit=784M
if [[ ${1:-} == port ]]; then
	. test/boot/skiboot/port.sh
	flags=(--bios "$port") limit=1G
fi
boot 'record-imc status formats nobody exports perf homers' --mem 4G "${flags[@]}" \
	--append "mem=$limit crashkernel=512M@128M"

check "the firmware's reservations are listed" has '@3[0-9a-f]{7}$' "$records/reserved"
check 'none lies where the crash kernel may' \
	lacks '@([89a-f]|1[0-9a-f]|2[0-7])[0-9a-f]{6}$' "$records/reserved"
check 'status finds nothing unmapped' json_holds status.json 'missing("not-mapped") | length == 0'
check "status reads each chip's nest export" json_holds status.json \
	'.chips | length == 2 and all(.microcode_now != null)'
check "stat has each chip's memory metrics" json_holds stat.json \
	'.chips | length == 2 and all(.memory_read_bytes.value != null)'
check 'perf reads the nests' same "$(wc -l <"$records/perf")" 2
check 'imc-rdma serves the exports' cmp "$records/area0" "$records/fetched"
check 'an ordinary user is told of nothing unmapped either' json_holds nobody-status \
	'missing("not-mapped") | length == 0'
finish

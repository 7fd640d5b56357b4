#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# imc counts rightly when the nest posts as rarely as a real one, and first posts the counts of its
# pause: postings.sh MACHINE STRETCH. An emulated imc is so slow to start that only stretched periods
# would show a baseline that it took too early.
set -u
. test/tools/imc/records.sh

bytes=$((256 << 20))

# counts_stream RECORD METRIC: on chip 1, and next to nothing else.
counts_stream() {
	json_holds "$1" "(.chips[] | select(.chip == 1).$2.value | within($bytes; 0.03)) and
		([.chips[] | .memory_read_bytes.value, .memory_written_bytes.value] |
			all(. != null) and add < $bytes * 1.2)"
}

boot 'record-imc postings' --machine "$1" --cores 1 --engine-options "posting=real:$2"
check 'stat counts a read of 256 MiB within 3%' counts_stream read memory_read_bytes
check 'stat counts a write of 256 MiB within 3%' counts_stream write memory_written_bytes
check 'a collector counts a read within 3%' counts_stream served memory_read_bytes
check "the totals of metrics leave out the pause's counts" same 4 \
	"$(awk -v most=$bytes '/^imc_memory_.*_total/ && $2 < most' "$records/totals" | wc -l)"
finish

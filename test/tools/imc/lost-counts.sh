#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Counts that CPU hotplug or a dead microcode could lose without a word: lost-counts.sh MACHINE
set -u
. test/tools/imc/records.sh

boot 'record-imc dying threads' --machine "$1" --cores 1 --threads 2 --engine-options dies=1:500
check 'a chip whose microcode dies during a sample is not available, while the other counts' json_holds dying \
	'.chips | map(.memory_read_bytes) | .[0].value != null and (.[1].not_available | test("microcode"))'
check 'status sees that too, while another imc counts' json_holds died.json \
	'[.chips[].microcode_now] == ["running", "stalled"] and (missing("microcode-stopped") | length == 1)'
check 'a chip whose microcode is dead has no series' \
	same "$(grep -o '^imc_memory_read_bytes_per_second{[^}]*}' "$records/dead")" \
	'imc_memory_read_bytes_per_second{chip="0"}'
check 'a core that went offline thread by thread costs only itself' json_holds threads \
	'.cores | .[0].instructions.value > 0 and (.[1].instructions.not_available | test("offline"))'
check 'and locks no thread event out' says after-threads.status '^0$'
boot 'record-imc blink' --machine "$1" --chips 1
check 'a core that was offline for a moment is not available' \
	json_holds blink '.cores | .[0].instructions.value > 0 and .[1].instructions.value == null'
finish

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck disable=SC2016 # the $names in quotes are jq's
#
# Counts, loans, kills and hotplug in a random order, beside a busy core: shuffle.sh SEED STEPS [FLAG...]
set -u
# shellcheck source=test/tools/imc/records.sh
. test/tools/imc/records.sh

choices=(stat stat collect collect record task perf serve monitor kill_serve 'borrow stat kill_borrower')
steps=(busy monitor record)

# The same on every host, unlike $RANDOM.
state=$1
for ((i = 0; i < $2; i++)); do
	# Hotplug under a monitor ends all loans, so the first half has none.
	((i != $2 / 2)) || choices+=(blink blink 'offline stat online' 'offline monitor online')
	state=$(((state * 1103515245 + 12345) % (1 << 31)))
	steps+=("${choices[(state >> 16) % ${#choices[@]}]}")
done
echo "# ${steps[*]}"
boot "share-cores ${steps[*]} last" --chips 1 --file test/tools/imc/sharing/share-cores "${@:3}"

# A killed monitor may leave half a line.
for file in "$records"/out.*; do
	[[ $file == *.errors || $file == *.status ]] ||
		jq -Rc --arg file "${file##*/}" 'fromjson? | .cores[]? | {$file, core} + .instructions' "$file"
done >"$records/readings"
jq -r '.not_available // "a number"' "$records/readings" | sort | uniq -c | note

# Even the other core runs instructions, when a reading interrupts it.
check 'no output gives a core a 0' json_holds readings '$all | all(.value != 0)'
check 'each reading is a number or has a reason' json_holds readings \
	'$all | all(.value > 0 or (.not_available | length > 0))'
# By file, since a slow host makes a monitor's share of the readings grow.
check 'at least a third of the runs give the busy core a number' json_holds readings \
	'$all | group_by(.file) | (map(select(any(.core == 1 and .value > 0))) | length) * 3 >= length'
check 'a loan from a monitor succeeds' says borrowed.3.status '^0$'
check 'no count fails' same "$(sort -u "$records"/out.*.status)" 0
check 'no monitor complains' same "$(grep -hvE '^imc: listening on' "$records"/ended.*)" ''
check 'in the end, both cores count' json_holds last \
	'$all | any(.cores | length == 2 and all(.instructions.value > 0))'
finish

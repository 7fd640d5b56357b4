#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The options of imc stat under Linux: stat.sh powernv9|powernv10|powernv11 [FLAG...]
# shellcheck disable=SC2016 # the $names in quotes are jq's
set -u
# shellcheck source=test/tools/imc/records.sh
. test/tools/imc/records.sh

boot 'record-imc task' --machine "$@" --qemu latest --engine-options fail-scom=1:1:start

check '--task counts two children within 1%, and not the loop beside them' \
	json_holds task '.task.user_instructions.value | within(100000000; 0.01)'
check '--task leaves memory traffic to the chips, and says so' \
	json_holds task '.chips | length == 2 and all(.all_programs and .memory_read_bytes.value != null)'
check 'samples of a living command add up to its work' \
	json_holds intervals '$all | map(.task[].value) | add | within(200000000; 0.01)'
check '-r gives the mean of one run, with a small spread' json_holds repeats \
	'.runs == 3 and (.task.user_instructions | (.value | within(50000000; 0.01)) and .spread < 500000)'
check 'a command that also ran on a core that cannot start has no count' json_holds broken \
	'.task.instructions | .value == null and (.not_available | contains("could not start"))'
check 'a command that cannot be run has no report' was_refused absent 127 'cannot run'
check "-o keeps the result apart from the command's output" \
	same "$(<"$records/apart") $(jq .runs "$records/result")" 'progress 1'
check '"-o -" is standard output, and a child that outlives the command costs no count' \
	json_holds dash '.task.user_instructions.value | within(50000000; 0.02)'
check 'that child is told of' says dash.errors 'left a child running'
check 'children that have ended are not' lacks 'left a child' "$records/task.errors"
check 'a command outlives a killed imc stat --task' says orphan 'went on'
check 'the command keeps its limit on open files' says limit '^256$'
check 'a closed pipe ends imc quietly once the command is over' \
	same "$(cat "$records"/unread.{errors,own})" 141
for record in setgid setgid-child; do
	check "a setgid program leaves no count: $record" json_holds $record \
		'.task.instructions | .value == null and (.not_available | contains("setgid"))'
done
check 'imc record tells what a setgid program cost it' says setgid-profile.errors '% of the samples were lost.*setgid'
finish

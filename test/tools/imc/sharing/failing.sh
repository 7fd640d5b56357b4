#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Engines that cannot start, do not count, or are cleared: failing.sh MACHINE
set -u
# shellcheck source=test/tools/imc/records.sh
. test/tools/imc/records.sh

flags=(--chips 1 --machine "$1" --file test/tools/imc/sharing/share-cores)

boot 'share-cores cleared failing' "${flags[@]}" --engine-options fail-scom=0:1:start
for record in stat collected; do
	check "a core that cannot start costs only that core, in $record" json_holds $record \
		'.chips[0].memory_read_bytes.value != null and .cores[0].instructions.value > 0 and
		(.cores[1].instructions.not_available | contains("could not start"))'
done
check 'a nest that was cleared is not available' json_holds cleared \
	'.chips[0].memory_read_bytes.not_available == "its count went backwards"'

boot 'share-cores verify hide_emulator failing' "${flags[@]}" --engine 0
check 'verify says that there is no model' same "$(grep -c '_imc .*no model feeds' "$records/verify")" 3
check 'and blames no noise' says verify.errors 'checks could not be made'
for record in stat collected; do
	check "engines that stand still are not available in $record" json_holds $record \
		'.cores | length == 2 and all(.instructions.not_available | contains("stood still"))'
done
check 'CSV gives the reason and no number' says csv ',instructions,,.*stood still'
check 'Prometheus gets no rate' lacks '^imc_instructions' "$records/gauges"
check 'although imc metrics succeeds' says gauges.status '^0$'
finish

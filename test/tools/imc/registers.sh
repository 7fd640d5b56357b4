#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck disable=SC2016 # the $names in quotes are jq's
#
# imc registers on skiboot: registers.sh stock|port power9|power10 fused|plain [FLAG...]
set -u
# shellcheck source=test/tools/imc/records.sh
. test/tools/imc/records.sh

bios=skiboot
if [[ $1 == port ]]; then
	. test/boot/skiboot/port.sh
	bios=$port
fi
running=0xe800000000000000 stopped=0xe000000000000000
[[ $* != *--htm-values=ibm* ]] || running=0x9000000000000000 stopped=0x8000000000000000

# The calls that Linux made for one run, as "TOKEN:COUNT ...".
calls() {
	sort -n "$records/calls" | uniq -c | awk '{ print $2 ":" $1 }' | xargs
}

# results RECORD FILTER: the filter is true of the readings, each with its engine's chip and core.
results() {
	json_holds "$1" "[.engines[] | {chip, core} + .readings[]] | $2"
}

check_any_machine() {
	check 'a driver that is not loaded is explained' was_refused unloaded 1 'modprobe opal-prd'
	check 'a device that is held is explained' was_refused held 1 'systemctl stop opal-prd'
	check 'an ordinary user is told to be root' was_refused nobody 1 'run as root'
	check 'a user who may read but not count gets the first state, and no pass' json_holds reader \
		'(.passed | not) and all(.engines[].readings[];
			if .state == "counting" then .value == null and (.reason | contains("permission"))
			else .result == "ok" end)'
	check "each engine is found stopped, with a page and the manual's event mask" \
		json_holds registers.json "all(.engines[]; [.readings[:4][].value] |
			.[0] != \"0x0\" and .[1] == \"0x402010000000000\" and .[3] == \"$stopped\")"
	check 'Linux makes seven SCOM reads for each engine, and no SCOM write and no INIT' \
		same "$(calls | sed 's/ 15[01]:[0-9]*//g')" "65:$((7 * $1))"
	check 'each START is followed by a STOP' has ' 150:([0-9]+) 151:\1$' <(calls)
}

check_no_difference() {
	check 'it succeeds' same "$(<"$records/registers.status") $(<"$records/registers.errors")" '0 '
	check 'the text ends by finding no difference' \
		says registers "^Readings: $((7 * $1)) as expected, 0 different, 0 not compared, 0 not"
	check 'the JSON passes, with each engine running while Linux counts' json_holds registers.json \
		".passed and all(.engines[]; .readings[5].value == \"$running\" and
			(.readings[6].meaning | startswith(\"active 1\")))"
}

check_stopped_half() {
	check 'imc verify finds that half too' says verify 'core_imc .* MISMATCH'
	check 'it fails, and says how many readings differ' \
		same "$(<"$records/registers.status") $(cut -c -19 "$records/registers.errors")" \
		'1 imc: 1 of 14 readin'
	check 'the one difference is the second half, which stays stopped' results registers.json \
		"map(select(.result != \"ok\") | [.core, .register, .state, .value, .expected]) ==
			[[1, \"htm-mode\", \"counting\", \"$stopped\", \"$running\"]]"
	check 'the text says what that means, and where' \
		has 'half of a fused core stays stopped.* chip 0: core 1 ' <(paste -s "$records/registers" | tr '\t' ' ')
}

check_plain_cores() {
	check 'the cores are numbered as the chips number them' json_holds registers.json \
		'[.engines[] | [.chip, .core, .fused_with]] == [[0, 0, null], [0, 1, null], [1, 0, null], [1, 1, null]]'
	for user in core thread trace; do
		check "it finds the engines running beside a user of ${user}_imc, and no difference" \
			json_holds "$user" ".passed and all(.engines[]; .readings[3].value == \"$running\")"
	done
	check 'imc stat can start at any moment beside it' says started-beside.status '^0$'
	check_instructions
	check 'an offline core is not available, and the others pass' json_holds offline \
		'.passed and all(.engines[:3][].readings[]; .result == "ok") and
			all(.engines[3].readings[]; .value == null and .reason == "the core is offline")'
}

flags=(--qemu latest --machine "powernv${2#power}" --bios "$bios" --catalog "hw/catalogs/$2.dts" "${@:4}")
if [[ $3 == fused ]]; then
	engines=2
	[[ $1 != stock ]] || verify=verify_text
	boot "record-imc prd registers prd_refused ${verify:-}" --chips 1 --cores 1 --threads 8 "${flags[@]}"
	check 'both halves are listed' json_holds registers.json '[.engines[] | [.core, .fused_with]] == [[0, 1], [1, 0]]'
else
	engines=4
	boot 'record-imc prd registers prd_refused prd_beside prd_offline' "${flags[@]}"
	check_plain_cores
fi
check_any_machine $engines
if [[ $1 == stock && $3 == fused ]]; then
	check_stopped_half
else
	check_no_difference $engines
fi
finish

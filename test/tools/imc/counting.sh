#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# imc on a sound machine: counting.sh power9|power10|power11 hotplug|busy
# shellcheck disable=SC2016 # the $names in quotes are jq's
set -u
# shellcheck source=test/tools/imc/records.sh
. test/tools/imc/records.sh

bytes=$((256 << 20))

# check_stream RECORD METRIC OPPOSITE
check_stream() {
	check "stat reports a $1 of 256 MiB within 5%, on the chip that has the memory" \
		json_holds "$1" ".chips[1] | .chip == 1 and (.$2.value | within($bytes; 0.05))"
	check "stat reports under 5% of a $1 in the other direction and on the other chip" \
		json_holds "$1" "[.chips[1].$3, .chips[0].$2, .chips[0].$3] |
			all(.value != null and .value < $bytes * 0.05)"
}

# The system picks the port, and the exporter's log names it.
scrape() {
	local exporter address='' tries=1200
	: >"$records/exporter.log"
	"$prometheus/prometheus-node-exporter" --web.listen-address 127.0.0.1:0 \
		--collector.disable-defaults --collector.textfile \
		--collector.textfile.directory "$records/collector" 2>"$records/exporter.log" &
	exporter=$!
	while [[ ! $address ]] && ((tries--)) && kill -0 "$exporter"; do
		sleep 0.1
		address=$(grep -m 1 -oP 'address=\K127\.0\.0\.1:[1-9]\d*' "$records/exporter.log")
	done
	[[ ! $address ]] || (
		exec 3<>"/dev/tcp/${address/://}"
		printf 'GET /metrics HTTP/1.0\r\n\r\n' >&3
		timeout 120 cat <&3 >"$records/served"
	)
	kill "$exporter"
	wait "$exporter"
}

check_stat() {
	check_stream read memory_read_bytes memory_written_bytes
	check_stream write memory_written_bytes memory_read_bytes
	check 'stat agrees with perf within 2% over the same stream' \
		json_holds under-perf ".chips[1].memory_read_bytes.value |
			within($(awk 'END { print $2 }' "$records/perf"); 0.02)"
	check_instructions
	check 'stat tells an ordinary user how to get permission' \
		was_refused nobody-stat 1 'root.*CAP_PERFMON'
	check 'stat does not advise a capability that the kernel lacks' \
		was_refused nobody-on-old-linux 1 'too old for CAP_PERFMON'
}

check_metrics() {
	check 'promtool accepts the gauges' promtool_accepts gauges
	check 'the gauges have each chip' \
		says gauges '^imc_memory_read_bytes_per_second\{chip="1"\} [0-9]+$'
	check 'promtool accepts the counters' promtool_accepts collector/imc.prom
	check 'metrics -I ends cleanly and removes its file' \
		same "$(<"$records/collector.status") $(ls "$records/collector")" '0 imc.prom'
	scrape
	check 'node_exporter reads the file without an error' \
		says served '^node_textfile_scrape_error 0'
	check "node_exporter serves each core's counter" \
		same "$(grep -cE '^imc_instructions_total\{chip="[01]",core="[0-9]+"\} ' "$records/served")" 4
}

check_status() {
	check 'status names the firmware and the catalog, and misses nothing' json_holds status.json \
		'(.firmware | startswith("telemark-")) and .catalog.source == "built-in" and
		(.catalog | has("borrowed_from") and .borrowed_from == null) and .missing == []'
	check 'status says so in words' says status '^Nothing is missing'
	check "status counts each PMU's events" json_holds status.json \
		".pmus | all(.registered) and (map(.events) | add) == $(wc -l <"$records/sysfs-events")"
	check 'status shows idle engines as stopped' \
		json_holds status.json '.cores | length == 4 and all(.mode == "stopped" and .starts == 0 and .page)'
	check 'status shows counting engines and running microcode under stat' json_holds counting.json \
		'(.cores | all(.mode == "counting" and .starts > 0)) and [.chips[].microcode_now] == ["running", "running"]'
	check 'status numbers the cores as stat does' \
		same "$(jq -c '[.cores[] | [.chip, .core]]' "$records/status.json")" \
		"$(jq -c '[.cores[] | [.chip, .core]]' "$records/loop")"
	check 'status gives an ordinary user all but the live state, and says why' \
		json_holds nobody-status \
		'[.missing[].cause] == ["not-root"] and .cores == [] and (.chips | length == 2 and all(.microcode_at_boot))'
}

check_list() {
	check "list gives exactly Linux's events" \
		same "$(jq -r '.[].event' "$records/list.json" | sort)" "$(sort "$records/sysfs-events")"
	check 'each has its description' json_holds list.json 'all(.description | length > 0)'
	check 'a pattern that matches nothing is an error' was_refused list-none 1 no-such-event
}

check_hotplug() {
	check 'a core that goes offline is not available, while the others count' json_holds hotplug \
		'$all | any(.cores | .[3].instructions.not_available == "it is offline" and .[0].instructions.value > 0)'
	check 'a core that is back online counts a loop within 5%' json_holds hotplug \
		'$all | map(.cores[3].user_instructions.value) | .[rindex(null):] | add | within(134217728; 0.05)'
}

check_busy() {
	check 'stat names the IMC mode that is in its way' \
		says busy 'not available.*thread_imc or trace_imc was in use'
	check 'stat tries no core event then, which would leave its engine started' \
		json_holds after-busy '.cores | all(.mode == "stopped")'
}

fetch_prometheus
boot "record-imc status list loop streams gauges engines collector nobody $2" \
	--machine "powernv${1#power}"
check_stat
check_metrics
check_status
check_list
if [[ $2 == hotplug ]]; then check_hotplug; else check_busy; fi
finish

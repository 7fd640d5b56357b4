#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# A POWER9 and a POWER10 guest run "imc serve". One collector on the host reads both through
# forwarded ports, and Prometheus scrapes it through node_exporter.
# shellcheck disable=SC2016 # the guest expands these
set -u
. test/tools/imc/records.sh
. test/support/network.sh

move_to_near_host "$@" || {
	skip 'a collector watches two guests' 'this machine lets us make no network namespace'
	finish
}
fetch_prometheus
declare -A launchers mebibytes=([9]=256 [10]=384)
loop=1073741824

# The guest does each piece of work when it sees a file for it, and then waits to be killed.
start_guest() {
	"$telemark" --machine "powernv$1" --cores 1 --timeout 800 --share "$work:/mnt" \
		--forward "127.0.0.$1:4793:4793/udp" --cmd "size=${mebibytes[$1]} loop=$loop n=$1"'
		export loop n
		imc serve --bind 0.0.0.0 >/mnt/table$n &
		workload hold $size sh -c "
			: >/mnt/ready$n
			until [ -e /mnt/go ]; do sleep 1; done
			for pass in 1 2 3 4; do workload stream read; done
			: >/mnt/streamed$n
			until [ -e /mnt/go-on ]; do sleep 1; done
			workload loop $loop
			: >/mnt/looped$n
			sleep 800"' >"$records/out$1" 2>"$records/errors$1" &
	launchers[$1]=$!
}

both_have() {
	kill -0 "${launchers[@]}" || bail_out "a guest has ended: $(cat "$records"/errors*)"
	[[ -e $work/${1}9 && -e $work/${1}10 ]]
}

# ask QUERY: Prometheus's first result.
ask() {
	"$prometheus/promtool" query instant http://127.0.0.1:9090 "$1" 2>/dev/null |
		sed -n '1s/.*=> \([^ ]*\) .*/\1/p'
}

# Leaves the result in $answer.
has_series() {
	answer=$(ask "$1")
	[[ $answer ]]
}

# read_total NODE SERIES: into $answer. On a busy host, a scrape can lack a series for a moment.
read_total() {
	eventually has_series "sum($2{node=\"127.0.0.$1\"})"
}

# Waits until Prometheus has a sample that the collector took from now on.
settle() {
	eventually has_series "node_textfile_mtime_seconds > $((EPOCHSECONDS + 1)) and on() sum(imc_up) == 2 and
		on() count(imc_memory_read_bytes_total) == 2"
}

# gained NODE SERIES START EXPECTED
gained() {
	local now=
	read_total "$1" "$2" && now=$answer
	echo "# $2 of POWER$1 went from $3 to $now; expected a gain of $4"
	awk "BEGIN { exit (($now - $3) / $4 - 1) ^ 2 > 0.05 ^ 2 }"
}

# check_work START_FILE END_FILE SERIES GAIN_OF_POWER9 GAIN_OF_POWER10
check_work() {
	local n before=() gains=([9]=$4 [10]=$5)
	for n in 9 10; do read_total $n "$3" && before[n]=$answer; done
	: >"$work/$1"
	eventually both_have "$2"
	settle
	for n in 9 10; do
		check "POWER$n's $3 gains its work within 5%" gained $n "$3" "${before[n]:-}" "${gains[n]}"
	done
}

start_guest 9
start_guest 10
mkdir "$work/textfiles"
"$build/imc" metrics -I 500 --remote 127.0.0.9 --remote 127.0.0.10 \
	--output "$work/textfiles/imc.prom" &
"$prometheus/prometheus-node-exporter" --web.listen-address 127.0.0.1:9100 \
	--collector.disable-defaults --collector.textfile \
	--collector.textfile.directory "$work/textfiles" 2>"$records/exporter.log" &
echo 'scrape_configs: [{job_name: imc, scrape_interval: 1s, static_configs: [targets: ["127.0.0.1:9100"]]}]' \
	>"$work/prometheus.yml"
"$prometheus/prometheus" --config.file "$work/prometheus.yml" --storage.tsdb.path "$work/data" \
	--web.listen-address 127.0.0.1:9090 2>"$records/prometheus.log" &

eventually both_have ready
check 'Prometheus sees both nodes up' settle
check_work go streamed imc_memory_read_bytes_total $((4 * mebibytes[9] << 20)) $((4 * mebibytes[10] << 20))
check_work go-on looped imc_user_instructions_total $loop $loop
for n in 9 10; do
	check "POWER$n names its processor" has_series "imc_node_info{node=\"127.0.0.$n\",processor=\"POWER$n\"}"
done

check 'the directory cannot be written' \
	refuses 1 'does not permit' "$build/imc-rdma" put 127.0.0.10 "$(cut -d ' ' -f 1 "$work/table10")" "$work/table10"

kill -KILL "${launchers[9]}"
check "a killed guest's imc_up turns to 0" eventually has_series 'imc_up{node="127.0.0.9"} == 0'
check 'a killed guest has no counts' same "$(ask 'imc_instructions_total{node="127.0.0.9"}')" ''
last=$(ask 'sum(imc_instructions_total{node="127.0.0.10"})')
check "the other guest's series go on" \
	eventually has_series "sum(imc_instructions_total{node=\"127.0.0.10\"}) > ${last:-0}"
check 'imc serve says where it listens, and for whom' \
	says errors9 "^imc: listening on UDP port 4793 of all addresses, .* '/etc/telemark/key'"
finish

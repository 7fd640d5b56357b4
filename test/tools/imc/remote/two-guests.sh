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
loop=134217728

# The guest waits for the file "go", does its work, and then waits to be killed.
start_guest() {
	"$telemark" --machine "powernv$1" --cores 1 --timeout 800 --share "$work:/mnt" \
		--forward "127.0.0.$1:4793:4793/udp" --cmd "size=${mebibytes[$1]} loop=$loop n=$1"'
		export loop n
		imc serve --bind 0.0.0.0 >/mnt/table$n &
		workload hold $size sh -c "
			: >/mnt/ready$n
			until [ -e /mnt/go ]; do sleep 1; done
			for pass in 1 2 3 4; do workload stream read; done
			workload loop $loop
			: >/mnt/done$n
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

holds_now() {
	[[ $(ask "$1") ]]
}

# Waits until Prometheus has a sample that the collector took from now on.
settle() {
	eventually holds_now "node_textfile_mtime_seconds > $((EPOCHSECONDS + 1)) and on() sum(imc_up) == 2 and
		on() count(imc_memory_read_bytes_total) == 2"
}

# gained NODE SERIES START EXPECTED
gained() {
	local now
	now=$(ask "sum($2{node=\"127.0.0.$1\"})")
	echo "# $2 of POWER$1 went from $3 to $now; expected a gain of $4"
	awk "BEGIN { exit (($now - $3) / $4 - 1) ^ 2 > 0.05 ^ 2 }"
}

start_guest 9
start_guest 10
mkdir "$work/textfiles"
"$build/imc" metrics -I 500 --remote 127.0.0.9 --remote 127.0.0.10 \
	--output "$work/textfiles/imc.prom" &
"$prometheus/prometheus-node-exporter" --web.listen-address 127.0.0.1:9100 \
	--collector.disable-defaults --collector.textfile \
	--collector.textfile.directory "$work/textfiles" 2>"$records/exporter.log" &
# The manual's configuration, at a test's pace.
sed -n '/^```yaml/,/^```$/{/^```/d; s/15s/1s/; s/collector[0-9].example.org/127.0.0.1/; p}' \
	doc/read-the-counters.md | sed '/- 127.0.0.1:9100/{n;d}' >"$work/prometheus.yml"
"$prometheus/prometheus" --config.file "$work/prometheus.yml" --storage.tsdb.path "$work/data" \
	--web.listen-address 127.0.0.1:9090 2>"$records/prometheus.log" &

eventually both_have ready
check 'Prometheus sees both nodes up' settle
declare -A bytes instructions
for n in 9 10; do
	bytes[$n]=$(ask "imc_memory_read_bytes_total{node=\"127.0.0.$n\"}")
	instructions[$n]=$(ask "sum(imc_user_instructions_total{node=\"127.0.0.$n\"})")
done
: >"$work/go"
eventually both_have 'done'
settle
for n in 9 10; do
	check "POWER$n's stream is counted within 5%" \
		gained $n imc_memory_read_bytes_total "${bytes[$n]}" $((4 * mebibytes[$n] << 20))
	check "POWER$n's instructions include its loop" holds_now \
		"sum(imc_user_instructions_total{node=\"127.0.0.$n\"}) > ${instructions[$n]} + $loop"
	check "POWER$n names its processor" holds_now "imc_node_info{node=\"127.0.0.$n\",processor=\"POWER$n\"}"
done

stag_of() {
	awk -v what="$1" '$3 == what { print $1; exit }' "$work/table10"
}
"$build/imc-rdma" get 127.0.0.10 "$(stag_of catalog)" -o "$work/catalog"
check "the node's catalog is exported" has mcs01 <("$build/imc-catalog" list "$work/catalog")
check 'the directory cannot be written' \
	refuses 1 'does not permit' "$build/imc-rdma" put 127.0.0.10 "$(stag_of directory)" "$work/table10"
areas=("$build/imc" stat --json --remote 127.0.0.10 --stag "$(stag_of nest)" --catalog)
"${areas[@]}" hw/catalogs/power10.dts -- sleep 2 >"$records/raw" 2>"$records/raw.errors"
check 'the raw nest area is exported' holds raw '.chips[0].memory_read_bytes.value != null'
check 'a catalog that is checked gets no warning' same "$(<"$records/raw.errors")" ''
sed 's/"4096"/"2048"/' hw/catalogs/power10.dts >"$work/other.dts"
check "a catalog with other scales than the node's is refused" \
	refuses_in_one_line 1 'not that of' "${areas[@]}" "$work/other.dts"

kill -KILL "${launchers[9]}"
check "a killed guest's imc_up turns to 0" eventually holds_now 'imc_up{node="127.0.0.9"} == 0'
check 'a killed guest has no counts' same "$(ask 'imc_instructions_total{node="127.0.0.9"}')" ''
last=$(ask 'sum(imc_instructions_total{node="127.0.0.10"})')
check "the other guest's series go on" \
	eventually holds_now "sum(imc_instructions_total{node=\"127.0.0.10\"}) > ${last:-0}"
finish

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Prometheus scrapes a POWER9 and a POWER10 guest directly, with the manual's configuration and our
# alert rules. Each scrape interval is a job of its own, which to a guest is another server.
# shellcheck disable=SC2016 # the guest expands these
set -u
. test/tools/imc/records.sh
. test/support/network.sh

move_to_near_host "$@" || {
	skip 'Prometheus scrapes two guests' 'this machine lets us make no network namespace'
	finish
}
fetch_prometheus
intervals=(250ms 700ms 1s 5s 15s)
declare -A launchers
(umask 077 && echo "a-token-for-process-$$" >"$work/token")

start_guest() {
	"$telemark" --machine "powernv$1" --cores 2 --threads 1 --timeout 800 --share "$work:/mnt" \
		--file "$build/test/tools/imc/steady" --forward "127.0.0.$1:9793:9793" --cmd "n=$1"'
		(umask 077 && cat /mnt/token >/tmp/token)
		steady >/mnt/late$n &
		imc metrics --listen 0.0.0.0:9793 --token /tmp/token &
		until [ -e /mnt/disturb$n ]; do sleep 1; done
		imc record -o /tmp/profile -- sh -c "until [ -e /mnt/give-back ]; do sleep 1; done"
		echo $? >/mnt/recorded
		echo 0 >/sys/devices/system/cpu/cpu1/online
		until [ -e /mnt/plug-in ]; do sleep 1; done
		echo 1 >/sys/devices/system/cpu/cpu1/online
		sleep 800' >"$records/out$1" 2>"$records/errors$1" &
	launchers[$1]=$!
}

# ask QUERY: Prometheus's first result.
ask() {
	"$prometheus/promtool" query instant http://127.0.0.1:9090 "$1" 2>/dev/null |
		sed -n '1s/.*=> \([^ ]*\) .*/\1/p'
}

holds() {
	[[ $(ask "$1") ]] || { sleep 0.4 && false; }
}

# has_true_rate NODE INTERVAL: throughout the 15 seconds before $judged_at.
has_true_rate() {
	local error
	error=$(ask "max_over_time(abs(sum(rate(imc_user_instructions_total{
		instance=\"127.0.0.$1:9793\",job=\"imc-$2\"}[1m])) / 3e6 - 100)[15s:100ms] @ $judged_at)")
	echo "# the worst error is ${error:-unknown}%"
	[[ $error ]] && awk "BEGIN { exit $error > 3 }"
}

configure() {
	local manual interval
	manual=$(sed -n '/^```yaml/,/^```$/{/^```/d; p}' doc/read-the-counters.md | sed "
		s|/etc/prometheus/imc-alerts|$PWD/external/imc/exporter/imc-alerts|
		s|/etc/prometheus/imc-token|$work/token|; s/node1/127.0.0.9/; s/node2/127.0.0.10/")
	echo 'global: {evaluation_interval: 5s}'
	echo "$manual"
	for interval in "${intervals[@]}"; do
		sed "1,/^scrape_configs/d; s/job_name: imc/&-$interval\n    scrape_interval: $interval/" <<<"$manual"
	done
}

start_guest 9
start_guest 10
configure >"$work/prometheus.yml"
"$prometheus/prometheus" --config.file "$work/prometheus.yml" --storage.tsdb.path "$work/data" \
	--web.listen-address 127.0.0.1:9090 2>"$records/prometheus.log" &

eventually holds 'count(up{job="imc-1s"} == 1) == 2' ||
	bail_out "the guests are not scraped: $(tail -n 3 "$records"/{errors*,prometheus.log})"
# A busy host can hold a guest back, and then its load is not steady. So wait for a calm time.
calm_since=$SECONDS lateness=
while ((SECONDS < calm_since + 80 && SECONDS < 400)); do
	sleep 1
	[[ $(cat "$work"/late*) == "$lateness" ]] || lateness=$(cat "$work"/late*) calm_since=$SECONDS
done
calm_for=$((SECONDS - calm_since)) judged_at=$EPOCHSECONDS
echo "# at most $(ask 'sum(max_over_time(imc_missing_series{job="imc-1s"}[80s])) or vector(0)') series were missing"
echo "# the guests' clocks are up to $(ask 'max(abs(imc_reading_timestamp_seconds{job="imc-1s"} -
	timestamp(imc_reading_timestamp_seconds)))') s off"
for n in 9 10; do
	for interval in "${intervals[@]}"; do
		claim="POWER$n's rate is within 3% when scraped every $interval"
		if ((calm_for >= 80)); then
			check "$claim" has_true_rate $n "$interval"
		else
			skip "$claim" 'the host is too busy for a steady load'
		fi
	done
done
check 'no alert fires' same "$(ask 'ALERTS{alertstate="firing"}')" ''

disown "${launchers[9]}"
kill -KILL "${launchers[9]}"
: >"$work/disturb10"
missing='imc_missing_series{job="imc-1s",instance="127.0.0.10:9793"'
check 'a loan to imc record shows as in use' eventually holds "$missing,cause=\"in-use\"} == 6"
: >"$work/give-back"
check 'a core that is offline shows as such' eventually holds "$missing,cause=\"offline\"} == 3"
check 'imc record has had the cores' same "$(<"$work/recorded")" 0
: >"$work/plug-in"
check 'all series come back' eventually holds "absent($missing,cause!=\"absent\"})"

check 'killing a guest fires ImcNodeDown' eventually holds \
	'ALERTS{alertname="ImcNodeDown",alertstate="firing",job="imc-5s",instance="127.0.0.9:9793"}'
check 'the other guest raises no alert' \
	same "$(ask 'ALERTS{alertstate="firing",instance="127.0.0.10:9793"}')" ''
for series in instructions user_instructions memory_read_bytes; do
	check "no total of $series has gone back" same "$(ask "sum(resets(imc_${series}_total[1h]))")" 0
done
check 'Prometheus has dropped no sample' lacks 'Error on ingesting' "$records/prometheus.log"
finish

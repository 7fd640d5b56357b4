#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# "imc metrics --listen" as a collector of made-up nodes, with good clients and bad ones.
set -u
. test/tools/imc/records.sh
. test/support/network.sh

move_to_near_host "$@" || {
	skip 'the exporter serves scrapes' 'this machine lets us make no network namespace'
	finish
}
fetch_prometheus
metrics=("$build/test/tools/imc/imc" metrics --remote 127.0.0.2)
token=$XDG_CONFIG_HOME/telemark/token
page=$records/page
trap '' PIPE

# start COMMAND...: sets $exporter and $port.
start() {
	: >"$work/said"
	"$@" >"$work/said" 2>>"$records/errors" &
	exporter=$!
	eventually test -s "$work/said" || bail_out "it does not start: $(<"$records/errors")"
	port=$(grep -oP ':\K\d+(?=/metrics$)' "$work/said")
}

stop() {
	kill "$exporter"
	wait "$exporter"
}

# answers STATUS CURL_ARGUMENT...
answers() {
	same "$(curl -s --noproxy '*' -m 100 -o "$page" -w '%{http_code}' "${@:2}" \
		"http://${host:-127.0.0.1}:$port${path:-/metrics}")" "$1"
}

# With a time-out of $timeout, which by default is short enough to get timestamps.
scrape() {
	answers 200 -H "Authorization: Bearer $(<"$token")" \
		-H "X-Prometheus-Scrape-Timeout-Seconds: ${timeout:-2.9}"
}

# Prints the value and the timestamp of the node's first counter.
count() {
	sed -n 's/^imc_memory_read_bytes_total{.*} //p' "$page"
}

has_new_count() {
	local old
	old=$(count)
	scrape && [[ $(count) && $(count) != "$old" ]]
}

now_ms() {
	echo $((${EPOCHREALTIME//[^0-9]/} / 1000))
}

# Opens a connection, as $connection, and sends it a text.
connect() {
	exec {connection}<>"/dev/tcp/127.0.0.1/$port"
	printf %b "$1" >&"$connection"
}

# crowd COUNT TEXT: leaves so many connections open until disperse.
crowd() {
	for _ in $(seq "$1"); do
		connect "$2"
		connections+=("$connection")
	done
}

disperse() {
	for connection in "${connections[@]}"; do exec {connection}>&-; done
	connections=()
}

descriptors() {
	find "/proc/$exporter/fd" -mindepth 1 2>/dev/null | wc -l
}

has_descriptors() {
	(($(descriptors) == $1))
}

# Sends a byte every 0.1 s, and succeeds once that fails.
is_cut_off() {
	! (printf x >&"$connection") 2>/dev/null
}

"$build/test/tools/imc/made-up-node" 127.0.0.2 node 1 2 >"$work/ready" &
node=$!
eventually test -s "$work/ready"

for where in 9793 :9793 localhost:9793 127.0.0.1 127.0.0.1:65536 ::1:9793 '[::1]' '[:1'; do
	check "--listen refuses $where" refuses 2 'takes ADDR:PORT' "${metrics[@]}" --listen "$where"
done
check '--listen refuses -I' refuses 2 'neither -I' "${metrics[@]}" --listen 127.0.0.1:0 -I 100
check '--token needs --listen' refuses 2 'need --listen' "${metrics[@]}" --token "$token"
check '--token and --no-token exclude each other' \
	refuses 2 either "${metrics[@]}" --listen 127.0.0.1:0 --token "$token" --no-token
check 'a refused start makes no token' test ! -e "$token"
(umask 022 && echo secret >"$work/public")
(umask 077 && echo short >"$work/short")
check 'a short token is refused' \
	refuses 1 'at least 16' "${metrics[@]}" --listen 127.0.0.1:0 --token "$work/short"
check 'the key is no token' \
	refuses 1 'in clear' "${metrics[@]}" --listen 127.0.0.1:0 --token "$XDG_CONFIG_HOME/telemark/key"
check 'a token that others can read is refused' \
	refuses 1 "$work/public" "${metrics[@]}" --listen 127.0.0.1:0 --token "$work/public"

start "${metrics[@]}" --listen 127.0.0.1:0
check 'it says where it listens' has '^listening on http://127.0.0.1:[1-9][0-9]*/metrics$' "$work/said"
check 'it makes a private token' same "$(stat -c %a "$token")" 600
check 'a port that is taken is an error' refuses_in_one_line 1 \
	"cannot listen on 127.0.0.1:$port: Address already in use" "${metrics[@]}" --listen "127.0.0.1:$port"
at_rest=$(descriptors)

# Each reading asks the node, and nothing else here uses UDP.
datagrams() {
	awk '/^Udp: [0-9]/ { print $5 }' /proc/net/snmp
}
before=$(datagrams)
check 'a request with no token is refused' answers 401
for wrong in "Bearer $(cut -c 2- "$token")x" "Bearer $(cut -c -63 "$token")" "Bearer $(<"$token")0" \
	Bearer "Basic $(<"$token")"; do
	check "a wrong token of ${#wrong} bytes is refused" answers 401 -H "Authorization: $wrong"
done
path=/other check 'a stranger cannot tell which pages exist' answers 401
check 'a stranger gets no word of the counters' lacks 'imc|node' "$page"
check 'and causes no reading' same "$(datagrams)" "$before"

check 'the token gets the counts' eventually has_new_count
check 'promtool accepts them' promtool_accepts page
check 'in a hurried scrape, only the counters have timestamps' \
	same "$(grep -E '\} [0-9]+ [0-9]{13}$' "$page")" "$(grep '^imc_.*_total{' "$page")"
timeout=10 scrape
check 'a usual scrape has counts' has '^imc_instructions_total' "$page"
check 'and no timestamps' lacks '\} [0-9]+ [0-9]|timestamp' "$page"
path=/other check 'there is no other page' answers 404 -H "Authorization: bearer $(<"$token")"

began=$(now_ms)
for _ in {1..40}; do scrape && count; done | sort -u >"$work/counts"
check 'many scrapes share a reading each second' \
	test "$(wc -l <"$work/counts")" -le $((($(now_ms) - began) / 1000 + 3))
check 'and a shared count keeps its timestamp' same "$(cut -d ' ' -f 1 "$work/counts" | uniq -d)" ''

# The node answers half a second late. A host that is busier than that takes another try.
is_dated_by_its_reading() {
	local woken old
	eventually has_new_count
	old=$(count)
	sleep 1.1
	kill -STOP "$node"
	timeout=0.1 scrape
	impatient=$(count) expected=$old
	scrape &
	sleep 0.5
	woken=$(now_ms)
	kill -CONT "$node"
	wait $! && [[ $(count) && $impatient ]] && (($(count | cut -d ' ' -f 2) >= woken - 20))
}
check "a slow node's count is dated by its reading" eventually is_dated_by_its_reading
check 'meanwhile a scrape that cannot wait gets the reading before' same "$impatient" "$expected"

check 'headers of over 8 KiB are refused' answers 400 -H "X: $(printf %9000s x | tr ' ' x)"
check 'a body is refused' answers 413 -X GET -d x
check 'another method is refused' answers 501 -X DELETE
connect "GET /metrics HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n$(printf %0100000d 1)\r\n" 2>/dev/null
check "a chunk's size of 100,000 digits is cut off before its end" same "$(cat <&"$connection" 2>/dev/null)" ''
connect 'GET /metrics HTTP/1.1\r\nX: '
check 'a request that trickles is cut off' eventually is_cut_off

crowd 300 ''
crowd 400 'GET /met'
check 'a scrape passes 700 idle connections' eventually has_new_count
check 'of which at most 256 are kept' test "$(descriptors)" -le $((at_rest + 256))
disperse
crowd 300 "GET /metrics HTTP/1.1\r\nAuthorization: Bearer $(<"$token")\r\n\r\n"
disperse
check 'a scrape passes 300 that were abandoned' eventually has_new_count
check 'no connection is left' eventually has_descriptors "$at_rest"

prlimit --pid "$exporter" --nofile=$((at_rest + 4)):
crowd 50 'GET /met'
check 'a scrape passes when descriptors have run out' scrape
disperse

kill -KILL "$node"
wait "$node" 2>/dev/null
shows_node_down() {
	scrape && grep -q '^imc_up.* 0$' "$page"
}
check 'a dead node is down' eventually shows_node_down
check 'and has no counts' same "$(count)" ''
prlimit --pid "$exporter" --nofile=1000:
check 'SIGTERM ends it with status 0' stop

start "${metrics[@]}" --listen "127.0.0.1:$port" --no-token
check 'it starts again on the same port, and --no-token lets anybody in' answers 200
stop

if ip address show lo | grep -q ::1; then
	start "${metrics[@]}" --listen '[::]:0' --token "$work/other"
	check '--token names another file' answers 401 -H "Authorization: Bearer $(<"$token")"
	token=$work/other
	host='[::1]' check '[::] serves IPv6' scrape
	check 'and IPv4' scrape
	stop
else
	skip 'it serves IPv6' 'this machine has no IPv6'
fi
check 'no client makes it log a line' same "$(grep -v 'made a new secret' "$records/errors")" ''
finish

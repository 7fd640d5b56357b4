#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# A collector, and made-up nodes that live, die, stall, restart and lie.
# shellcheck disable=SC2016 # the $names in quotes are jq's
set -u
. test/tools/imc/remote/nodes.sh

fetch_prometheus

# Its escape sequence would turn a terminal red, and its first character starts a formula.
odd_name=$'=a"b\\c,d\ne\e[31m\xff'
node 127.0.0.1 first 1 2
node 127.0.0.2 "$odd_name" 16 32
both=(--remote localhost --remote 127.0.0.2)

record json stat --json "${both[@]}" -- sleep 0.1
check 'each node has a line, under the name that the user gave' json_holds json \
	'$all | map([.node, .up, .processor, (.chips, .cores | length)]) ==
		[["localhost", true, "POWER9", 1, 2], ["127.0.0.2", true, "POWER9", 16, 512]]'
check "the rates are the node's own" json_holds json \
	'$all | all((.chips | all(.memory_written_bytes.per_second | within(5e8; 1e-6))) and
		(.cores | all(.user_instructions.per_second | within(2e9; 1e-6))))'
check 'a rate is the value over the seconds' json_holds json \
	'.seconds as $seconds | .chips[0].memory_read_bytes | .value as $value |
		.per_second * $seconds | within($value; 1e-4)'
record csv stat --csv "${both[@]}" -- sleep 0.1
record gauges metrics "${both[@]}"
check "a node's name stays text in JSON" json_holds json '$all[1].name == "=a\"b\\c,d\\x0ae\\x1b[31m\\xff"'
check "a node's name stays text for Prometheus" promtool_accepts gauges
check 'CSV has a column for the node, and a row for its state' \
	same "$(sed -n '1,3s/^[0-9.]*,[0-9.]*,//; 1,2p' "$records/csv" | xargs)" \
	'time,seconds,chip,core,metric,value,per_second,not_available,node ,,up,1,,,localhost'
check 'metrics have a label for the node' says gauges \
	'^imc_instructions_per_second\{node="localhost",chip="0",core="1"\} (3000000|2999999)...$'

record exits stat --remote localhost -- sh -c 'exit 7'
check "stat passes on a command's exit status" says exits.status '^7$'
record killed stat --remote localhost -- sh -c 'kill -TERM $$'
check "stat passes on a command's death by a signal" says killed.status '^143$'
record absent stat --remote localhost -- no-such-program
check 'stat names a command that does not exist' was_refused absent 127 no-such-program
record intervals stat -I 100 --json --remote localhost -- \
	sh -c 'until [ "$(wc -l <"$0")" -ge 3 ]; do sleep 0.1; done' "$records/intervals"
check '-I gives a line for each interval, and one for the rest' json_holds intervals '$all | length > 3'

echo old >"$records/result"
record absent stat -o "$records/result" --remote localhost -- no-such-program
check '-o leaves an old file alone if there is no report' same "$(<"$records/result")" old
record apart stat -I 100 --json -o "$records/result" --remote localhost -- \
	sh -c 'until [ "$(wc -l <"$0")" -ge 3 ]; do sleep 0.1; done; printf progress' "$records/result"
check '-o gets each interval as it ends' json_holds result '$all | length > 3'
check "-o leaves standard output to the command" same "$(<"$records/apart")" progress
record full stat -I 10 -o /dev/full --remote localhost -- \
	sh -c 'until [ -s "$0" ]; do sleep 0.1; done; sleep 0.2; echo ended' "$records/full.errors"
check 'after a failed write, stat waits for the command and then fails' \
	same "$(<"$records/full") $(<"$records/full.status") $(grep -c 'No space' "$records/full.errors")" 'ended 1 1'

in_top() {
	tmux -S "$work/tmux" capture-pane -p >"$work/screen" && grep -qE "$1" "$work/screen"
}
press() {
	tmux -S "$work/tmux" send-keys "$@"
}
node 127.0.0.8 large 2 22
tmux -f /dev/null -S "$work/tmux" new -d -x 80 -y 24 \
	"$(realpath "$imc")" top -I 100 --remote 127.0.0.8 "${both[@]}" --remote 127.0.0.9
check 'top starts with the totals of each node' eventually in_top '^  127.0.0.8 .*B/s .*B/s +[0-9.]+ G/s'
check 'top shows a node that is down first' eventually in_top '^> 127.0.0.9 is down: nothing listens'
check 'top counts the nodes that are down' eventually in_top '1 of 4 nodes down'
press Enter
check "top gives all of a node's reason" eventually in_top 'with --bind'
press Enter Down Enter
check 'top opens a node' eventually in_top '^node 127.0.0.8 '
has_44_cores() {
	in_top '1 of 4 nodes down' && ! grep -q Hidden "$work/screen" &&
		(($(grep -oE '[01]\.[0-9]+ +[0-9.]+ [MG] [^ ]' "$work/screen" | wc -l) == 44))
}
check "top fits a node's 44 cores in 80 by 24" eventually has_44_cores
press Enter End Enter
check "top shows a node's name as text" eventually in_top '^node 127.0.0.2 \(=a.*x1b'
press Enter Up Enter
check 'a few cores have a line each' eventually in_top '^chip 0 +core [01] +[0-9.]+ ?G/s.*%$'
end_node 127.0.0.8
tmux -S "$work/tmux" kill-server

end_node 127.0.0.2
node 127.0.0.2 second 1 1
: >"$records/watch"
"$imc" stat --json -I 100 "${both[@]}" --remote 127.0.0.3 >"$records/watch" &
watcher=$!
check 'a node that was never there is down' shows 127.0.0.3 '.up == false and (.not_available | test("imc serve"))'
node 127.0.0.3 late 1 1
check 'a node that starts late is picked up' shows 127.0.0.3 "$counts"
kill -STOP "${pids[127.0.0.2]}"
check 'a node that stalls is down' shows 127.0.0.2 '.up == false'
check 'the others go on meanwhile' shows localhost "$counts"
kill -CONT "${pids[127.0.0.2]}"
check 'a node that stalled is picked up again' shows 127.0.0.2 "$counts"
end_node 127.0.0.2
check 'a node that is killed is down' shows 127.0.0.2 '.up == false'
node 127.0.0.2 second 1 1
check 'a node that returns is picked up again' shows 127.0.0.2 "$counts"
kill $watcher
wait $watcher
check 'a restart and a return are each named' json_holds watch \
	'[$all[].chips[]?.memory_read_bytes.not_available // empty] |
		any(test("restarted")) and any(test("come back"))'
check 'no figure in all of that is 0 or wrong' json_holds watch \
	'[$all[].chips[].memory_read_bytes.per_second // empty] | length > 5 and all(within(1e9; 1e-5))'

end_node 127.0.0.3
record down metrics --remote 127.0.0.3 --remote 198.51.100.1 --remote localhost
check 'imc_up tells the nodes apart' same "$(grep ^imc_up "$records/down" | xargs)" \
	'imc_up{node=127.0.0.3} 0 imc_up{node=198.51.100.1} 0 imc_up{node=localhost} 1'
check 'a node that is down has no count' lacks '^imc_.*second\{node="127.0.0.3' "$records/down"
check "the lack of a route is not blamed on the node" says down '198.51.100.1",reason="this host has no route'
record none stat -I 10 --remote 127.0.0.3 -- true
check 'with a command, the status is that of the command' says none.status '^0$'
record none stat --remote 127.0.0.3
check 'stat fails if no node answers' same "$(<"$records/none.status") $(<"$records/none.errors")" \
	'1 imc: no node has answered'
check 'a node is given once' refuses_in_one_line 2 twice "$imc" top --remote a --remote a
check 'an address is that of one host' refuses_in_one_line 2 "'0.0.0.0'" "$imc" metrics --remote 0.0.0.0
for peer in 127.0.0.9:4793 a,b ::1; do
	check "$peer is no name" refuses_in_one_line 2 'no port' "$imc" metrics --remote $peer
done

# lies OFFSET BYTES REGEX: a copy of a directory that has those bytes is refused so.
lies() {
	cp "$work/directory" "$work/lie"
	printf %b "$2" | dd of="$work/lie" bs=1 seek="$1" conv=notrunc status=none
	: >"$work/table"
	"$build/imc-rdma" serve --bind 127.0.0.4 "$work/lie" >"$work/table" &
	eventually test -s "$work/table"
	record lie stat --json --remote 127.0.0.4 -- true
	kill $! && wait $!
	json_holds lie "[.. | .value? // empty] == [] and any(.. | .not_available? // empty; test(\"$3\"))"
}
"$build/imc-rdma" get 127.0.0.1 0x101 -o "$work/directory"
check 'a directory starts as the manual says' \
	same "$(od -An -tx4 --endian=big -N 20 "$work/directory" | xargs)" \
	'494d4344 00000001 00000100 00000040 00000003'
check 'a directory with no sign of life gives no count' lies 0 I 'not read its counters'
check 'another region is no directory' lies 0 X 'does not run'
check 'a record from another reading is refused' lies $((256 + 64 + 8)) '\1' 'kept changing'

# outlives_a_child ARGUMENT...: as after a wrapper script that has started something and used exec.
# shellcheck disable=SC2094 # the child waits for the first line
outlives_a_child() {
	: >"$work/lines"
	sh -c 'until [ -s "$0" ]; do sleep 0.05; done & exec "$@"' "$work/lines" "$imc" "$@" \
		-I 100 --remote localhost >"$work/lines" &
	eventually has_reports_or_ended $!
	kill $!
}

has_reports_or_ended() {
	(($(grep -cE '^(Node|imc_up)' "$work/lines") > 5)) || is_gone "$1"
}

for command in stat metrics top; do
	check "$command -I outlives a child that it has inherited" outlives_a_child $command
done

# The fault would spoil every try, and a busy host spoils only some. Linux waits 3 s for a link address.
is_heard_in_a_crowd() {
	((++crowds <= 10)) || bail_out 'the node was lost in the crowd ten times'
	was_in_time crowded stat --json -I 20 "$@" --remote "$FAR" -- sh -c \
		'sleep 4; until [ "$(grep -c "$1\"" "$0")" -gt 5 ]; do sleep 0.1; done' "$records/crowded" "$FAR"
	json_holds crowded "[\$all[] | select(.node == \"$FAR\") | .up] | length > 5 and all"
}

crowds=0
if make_hosts; then
	node $FAR far 1 1
	record mixed stat --json --remote $FAR --remote localhost -- sleep 0.1
	check 'nodes may lie on different routes' json_holds mixed "\$all | length == 2 and all($counts)"

	# Packets for a host that is switched off wait for its link address, and fill the socket's buffer.
	mapfile -t switched_off < <(seq -f '--remote=192.0.2.%g' 3 254)
	check 'nodes that are switched off take no samples from one that is on' \
		eventually is_heard_in_a_crowd "${switched_off[@]}"
else
	skip 'nodes may lie on different routes' 'the kernel has no veth'
fi
finish

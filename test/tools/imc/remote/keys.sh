#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Collectors and nodes that agree on a key, do not, or use none; and where a collector can run.
# shellcheck disable=SC2016 # the $names in quotes are jq's
set -u
. test/tools/imc/remote/nodes.sh

export XDG_CONFIG_HOME=$work/config

# gives_reason REGEX ARGUMENT...: every format has it.
gives_reason() {
	local format
	for format in stat 'stat --json' 'stat --csv' metrics; do
		# shellcheck disable=SC2086 # a list of words
		record reason $format "${@:2}"
		says reason "$1" || return
	done
}

# all_count COUNT ARGUMENT...
all_count() {
	record all stat --json "${@:2}" -- sleep 0.1
	json_holds all "\$all | length == $1 and all($counts)"
}

check 'a missing key is the reason' gives_reason "key '$work/config/telemark/key' is missing" --remote localhost
check 'a collector makes no key' test ! -e "$work/config"
: >"$records/watch"
"$imc" stat --json -I 100 --remote=127.0.0.{1,2,3} >"$records/watch" &
watcher=$!
eventually test -s "$records/watch"
node 127.0.0.1 keyed 1 1
check 'a collector that starts before the first server takes up its key' shows 127.0.0.1 "$counts"
check 'a second collector works beside it' all_count 1 --remote 127.0.0.1

XDG_CONFIG_HOME=$work/other node 127.0.0.2 stranger 1 1
node 127.0.0.3 plain 1 1 --no-key
check 'a wrong key is the reason' gives_reason 'different key' --remote 127.0.0.2
check "a node's lack of a key is the reason" gives_reason 'uses no key' --remote 127.0.0.3
check "the collector's lack of a key is the reason" gives_reason 'wants a key' --remote 127.0.0.1 --no-key
check 'a quick collector names a wrong key too' shows 127.0.0.2 '.not_available | test("different key")'
check "and a node's lack of one" shows 127.0.0.3 '.not_available | test("uses no key")'
check '--key names another key' all_count 1 --remote 127.0.0.2 --key "$work/other/telemark/key"
check '--no-key reads a node that has none' all_count 1 --remote 127.0.0.3 --no-key
for address in 127.0.0.{2,3}; do
	end_node "$address"
	node "$address" mended 1 1
	check "$address is picked up once it has the key" shows "$address" "$counts"
done
kill $watcher

install -m 644 "$work/config/telemark/key" "$work/public"
check 'a key that others can read is refused' \
	refuses_in_one_line 1 'open to other users' "$imc" stat --remote localhost --key "$work/public"
check '--key needs --remote' refuses_in_one_line 2 'need --remote' "$imc" stat --key "$work/public"
check '--key contradicts --no-key' refuses_in_one_line 2 together "$imc" serve --key "$work/public" --no-key
check 'with --no-key, an address that is in use is named' \
	refuses_in_one_line 1 'port 4793 of 127.0.0.1.*server at 0.0.0.0' "$imc" stat --no-key --bind 127.0.0.1 --remote 127.0.0.2

make_hosts || { skip 'a collector reads another host' 'the kernel has no veth' && finish; }
for address in 127.0.0.{1,2,3}; do end_node "$address"; done
node $FAR far 1 1 --no-key
node 127.0.0.1 near 1 1 --no-key
check '--no-key reads this host and another' all_count 2 --no-key --remote localhost --remote $FAR
end_node 127.0.0.1

ip link add near2 type veth peer name far2 netns "${pids[$FAR]}"
ip address add 198.51.100.1/24 dev near2 && ip link set near2 up
"${on_far[@]}" sh -c 'ip address add 198.51.100.2/24 dev far2 && ip link set far2 up'
node 198.51.100.2 second 1 1 --no-key
check '--no-key reads nodes on two links' all_count 2 --no-key --remote $FAR --remote 198.51.100.2
end_node $FAR

node $FAR far 1 1
node 0.0.0.0 near 1 1
: >"$records/watch"
"$imc" stat --json -I 100 --remote $FAR >"$records/watch" &
watcher=$!
check 'a collector works on a node that listens at all addresses' shows $FAR "$counts"
check 'so does a second, which reads that node too' all_count 2 --remote $FAR --remote $NEAR
kill $watcher
if hide_behind_nat; then
	check 'a collector works from behind NAT' all_count 1 --remote $FAR
else
	skip 'a collector works from behind NAT' 'the kernel has no NAT'
fi
finish

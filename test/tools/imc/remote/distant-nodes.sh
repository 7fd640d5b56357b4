#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Nodes that start after their collectors, at the end of a round trip of 300 ms.
set -u
. test/tools/imc/remote/nodes.sh

export XDG_CONFIG_HOME=$work/config

# watch_over N MILLISECONDS [--no-key]: a collector reaches the node 127.0.N.3 at 127.0.N.1.
watch_over() {
	"$build/test/tools/imc/slow-link" "127.0.$1".{1,2,3} 150 "${@:3}" &
	: >"$records/$1"
	"$imc" stat --json -I "$2" --remote "127.0.$1.1" "${@:3}" >"$records/$1" &
}

# reports N FILTER
reports() {
	jq -ne "any(inputs; $2)" "$records/$1" >/dev/null 2>&1
}

is_silent='.not_available // "" | test("does not answer")'
node 127.0.0.1 makes-the-key 1 1
watch_over 1 4500
watch_over 2 4500 --no-key
watch_over 3 4500
watch_over 4 100
watch_over 5 100 --no-key
watch_over 6 100
for n in {1..6}; do
	check "collector $n gives up waiting for its node" eventually reports "$n" "$is_silent"
done
check 'with a key, a node that has never answered may be an old one' says 1 '0.1.0, which needs --no-key'
check 'without, that is no cause' lacks no-key "$records/2"

for n in 1 4; do
	node "127.0.$n.3" keyed 1 1
	node "127.0.$((n + 1)).3" plain 1 1 --no-key
	XDG_CONFIG_HOME=$work/other node "127.0.$((n + 2)).3" stranger 1 1
done
n=0
for pace in slow quick; do
	check "a $pace collector picks up a node" eventually reports $((++n)) "$counts"
	check "a $pace collector picks up a node without a key" eventually reports $((++n)) "$counts"
	check "a $pace collector names a wrong key" \
		eventually reports $((++n)) '.not_available // "" | test("different key")'
done
kill -STOP "${pids[127.0.6.3]}"
falls_silent() {
	tail -n 1 "$records/6" | jq -e "$is_silent" >/dev/null 2>&1
}
check 'a wrong key is not blamed for ever once the node is silent' eventually falls_silent
kill -CONT "${pids[127.0.6.3]}"
finish

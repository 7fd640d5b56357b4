# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# Moves a test into a network namespace, and gives it made-up nodes and records of a collector.
. test/tools/imc/records.sh
. test/support/network.sh

move_to_near_host "$@" || {
	skip 'a collector watches nodes' 'this machine lets us make no network namespace'
	finish
}
imc=$build/imc
declare -A pids

# node ADDRESS NAME CHIPS CORES [--no-key]: on the far host, unless the address is one of this host.
node() {
	local prefix=()
	[[ $1 == 127.* || $1 == 0.0.0.0 ]] || prefix=("${on_far[@]}")
	: >"$work/ready"
	"${prefix[@]}" "$build/test/tools/imc/made-up-node" "$@" >"$work/ready" &
	pids[$1]=$!
	eventually test -s "$work/ready"
}

end_node() {
	kill -KILL "${pids[$1]}"
	wait "${pids[$1]}" 2>/dev/null
}

# record NAME ARGUMENT...: imc waits only so long for a node, so on a busy host it takes another try.
record() {
	for _ in 1 2 3 4 5; do
		was_in_time "$@" && return
		echo "# $1: a node did not answer in time"
	done
}

was_in_time() {
	: >"$records/$1"
	"$imc" "${@:2}" >"$records/$1" 2>"$records/$1.errors"
	echo $? >"$records/$1.status"
	! grep -qE 'did not answer in time|does not answer|only just' "$records/$1"
}

# shows NODE FILTER: a line from now on is that node's, and passes the filter.
shows() {
	local from
	from=$(($(wc -l <"$records/watch") + 1))
	eventually has_line "$from" "$@"
}

has_line() {
	tail -n "+$1" "$records/watch" | jq -ne "any(inputs; .node == \"$2\" and ($3))" >/dev/null 2>&1
}

# shellcheck disable=SC2034 # for the tests
counts='.up and .chips[0].memory_read_bytes.value > 0'

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# A node and a collector: two network namespaces with a cable between them.

# shellcheck source=test/tools/imc/records.sh
. test/tools/imc/records.sh

PATH=$PATH:/usr/sbin:/sbin
node_address=192.0.2.1
trap 'jobs -p | xargs -r kill 2>/dev/null; wait; rm -f "$records/ram"' EXIT

# eventually COMMAND...: try for two minutes or more.
eventually() {
	local tries=1200
	until "$@"; do
		((tries--)) || return
		sleep 0.1
	done
}

is_settled() {
	[[ $(cat "/proc/$1/comm" 2>/dev/null || echo sleep) == sleep ]]
}

# Sets the command prefixes on_node and on_collector. Fails if it may not.
make_hosts() {
	local enter=(nsenter --net) own=(unshare --net) node collector
	if ! unshare --net true 2>/dev/null; then
		unshare -rn true || return
		enter+=(--user --preserve-credentials) own+=(--map-root-user)
	fi
	"${own[@]}" sleep infinity &
	node=$!
	eventually is_settled $node
	on_node=("${enter[@]}" --target "$node")
	"${on_node[@]}" unshare --net sleep infinity &
	collector=$!
	eventually is_settled $collector
	on_collector=("${enter[@]}" --target "$collector")

	"${on_node[@]}" ip link add cable type veth peer name cable netns $collector || return
	"${on_node[@]}" ip address add $node_address/24 dev cable &&
		"${on_collector[@]}" ip address add 192.0.2.2/24 dev cable &&
		"${on_node[@]}" ip link set cable up &&
		"${on_collector[@]}" ip link set cable up && return
	bail_out 'cannot set up the link'
}

has_lines() {
	(($(wc -l <"$records/$1") >= $2))
}

# serve REGION...: sets the array stags.
# shellcheck disable=SC2034 # for the tests
serve() {
	: >"$records/served"
	"${on_node[@]}" "$build/imc-rdma" serve --bind $node_address "$@" \
		>"$records/served" 2>"$records/served.errors" &
	server=$!
	eventually has_lines served $# || bail_out "cannot serve: $(<"$records/served.errors")"
	mapfile -t stags < <(cut -d ' ' -f 1 "$records/served")
}

# collect RECORD ARGUMENT...
collect() {
	"${on_collector[@]}" "$build/imc" stat --remote $node_address "${@:2}" \
		>"$records/$1" 2>"$records/$1.errors"
	echo $? >"$records/$1.status"
}

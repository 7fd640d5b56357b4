# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# Two hosts for tests that use the network: network namespaces, joined by a veth pair. A command
# runs on one of them after the prefix "${on_near[@]}" or "${on_far[@]}". Load helpers.sh first.

PATH=$PATH:/usr/sbin:/sbin
NEAR=192.0.2.1 FAR=192.0.2.2
on_near=() on_far=()

# Sets $own_network to a prefix that runs a command in a new namespace. Fails if we may make none.
choose_unshare() {
	own_network=(unshare --net)
	"${own_network[@]}" true 2>/dev/null && return
	own_network+=(--map-root-user)
	"${own_network[@]}" true 2>/dev/null
}

# move_to_near_host ARGUMENT...: start this script again, in a namespace that is the near host.
move_to_near_host() {
	if [[ ${NEAR_HOST:-} != "$$" ]]; then
		choose_unshare || return
		clean_up
		NEAR_HOST=$$ exec "${own_network[@]}" "$0" "$@"
	fi
	ip link set lo up
}

is_asleep_or_gone() {
	[[ $(cat "/proc/$1/comm" 2>/dev/null || echo sleep) == sleep ]]
}

link_is_up() {
	"${on_near[@]}" ip link show near | grep -q 'state UP' &&
		"${on_far[@]}" ip link show far | grep -q 'state UP'
}

# Makes the far host, and the near one unless the script runs there. Fails if the kernel refuses.
# A sleeping process keeps each namespace alive.
make_hosts() {
	local enter=(nsenter --net) end
	if [[ ${NEAR_HOST:-} != "$$" ]]; then
		choose_unshare || return
		[[ ${own_network[*]} != *root* ]] || enter+=(--user --preserve-credentials)
		"${own_network[@]}" sleep infinity &
		eventually is_asleep_or_gone $!
		on_near=("${enter[@]}" --target $!)
	fi
	"${on_near[@]}" unshare --net sleep infinity &
	eventually is_asleep_or_gone $!
	on_far=("${enter[@]}" --target $!)
	"${on_near[@]}" ip link add near type veth peer name far netns $! || return

	# Without IPv6 addresses, which a program could pick before they are usable.
	# shellcheck disable=SC2016 # the inner shell expands them
	end='ip address add $1/24 dev $0; ip link set $0 addrgenmode none; ip link set $0 up'
	"${on_near[@]}" sh -ec "$end" near $NEAR && "${on_far[@]}" sh -ec "$end" far $FAR &&
		eventually link_is_up && return
	bail_out 'cannot set up the link between the two hosts'
}

# hide_behind_nat: the far host sees the near one's datagrams come from other ports, and its own get
# in only as answers to those. Fails if the kernel has no NAT.
hide_behind_nat() {
	"${on_near[@]}" nft "table ip gateway {
		chain out {
			type nat hook postrouting priority 100
			ip daddr $FAR meta l4proto udp snat to $NEAR:20000-20999
		}
		chain in {
			type filter hook input priority 0
			ip saddr $FAR ct state new drop
		}
	}"
}

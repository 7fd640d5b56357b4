# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# Moves a test into a network namespace of its own, where port 4793 is free,
# and into an empty folder. Gives it a server, and a far end across a veth pair.

. external/selftest/tap.sh

PATH=$(realpath "${BUILD:-build}"):$PATH:/usr/sbin:/sbin

skip_all() {
	skip "$0" "$1"
	finish
}

if [ "${1:-}" != --in-namespace ]; then
	for flags in -n -rn; do
		unshare "$flags" true 2>/dev/null &&
			exec unshare "$flags" "$0" --in-namespace
	done
	skip_all 'this machine lets us make no network namespace'
fi

clean_up() {
	jobs -p | xargs -r kill -KILL
	wait
	rm -rf "$scratch"
} 2>/dev/null

scratch=$(mktemp -d) && cd "$scratch" || exit
trap clean_up EXIT
trap exit INT TERM
ip link set lo up || exit

# eventually COMMAND...: it succeeds within 20 seconds.
eventually() {
	local deadline=$((SECONDS + 20))

	until "$@"; do
		((SECONDS < deadline)) || return
		sleep 0.02
	done
}

# serve ARGUMENT...: replaces the server, at the far end if there is one. Sets
# $server, and $stag for the first region; its output is in "table" and "log".
serve() {
	stop_server TERM
	: >table
	: >log
	"${at_far_end[@]}" imc-rdma serve "$@" >table 2>>log &
	server=$!
	eventually test -s table || note <log
	# shellcheck disable=SC2034 # for the tests
	read -r stag _ <table
}

# stop_server SIGNAL
stop_server() {
	[ -n "${server:-}" ] || return 0
	kill "-$1" "$server"
	wait "$server" 2>/dev/null
	server=
}

# Empties the log, and has the server dump its table and statistics there.
dump() {
	: >log
	kill -USR1 "$server" && eventually grep -q '^malformed' log
}

# figure NAME FILE: one of the statistics.
figure() {
	grep -oE "\\b$1 [0-9]+" "$2" | tail -n 1 | cut -d ' ' -f 2
}

# has PATTERN FILE
has() {
	grep -qE -- "$1" "$2" && return
	note <"$2"
	return 1
}

# fails STATUS PATTERN ARGUMENT...: imc-rdma exits so, and says so.
fails() {
	timeout 60 imc-rdma "${@:3}" >/dev/null 2>error
	same $? "$1" && has "^imc-rdma: .*$2" error
}

NEAR=192.0.2.1
FAR=192.0.2.2
at_far_end=()

# Without segmentation offload a filter sees packets, not whole batches.
make_far_end() {
	local holder

	unshare -n sh -c ': >far-end && exec sleep 1000' &
	holder=$!
	eventually test -e far-end || exit
	at_far_end=(nsenter -t "$holder" -n)
	ip link add near type veth peer name far netns "$holder" ||
		skip_all 'the kernel has no veth'
	nft add table ip test || skip_all 'the kernel has no nftables'
	ip address add "$NEAR/24" dev near && ip link set near up &&
		ethtool -K near tx-udp-segmentation off &&
		"${at_far_end[@]}" sh -ec "ip address add $FAR/24 dev far
			ip link set far up
			ethtool -K far tx-udp-segmentation off" || exit
}

# filter HOOK RULE: the only rule for our packets, at both ends.
filter() {
	local rules="flush ruleset
		table ip test {
			chain only {
				type filter hook $1 priority 0
				udp dport 4793 $2
			}
		}"

	nft "$rules" && "${at_far_end[@]}" nft "$rules"
}

# counted near|far: the packets that the rule's counter has seen there.
counted() {
	if [ "$1" = far ]; then
		"${at_far_end[@]}" nft list ruleset
	else
		nft list ruleset
	fi | figure packets -
}

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# Moves a test into a network namespace of its own, where port 4793 is free,
# and into an empty folder. Gives it a server, and a far end across a veth pair.
# If the test's last argument is --no-key, every imc-rdma gets that flag.

. test/support/helpers.sh
. test/support/network.sh

PATH=$(realpath "$build"):$PATH

skip_all() {
	skip "$0" "$1"
	finish
}

move_to_near_host "$@" || skip_all 'this machine lets us make no network namespace'
cd "$work" || exit
trap exit INT TERM

is_plain=false
if [[ ${*: -1} == --no-key ]]; then
	# shellcheck disable=SC2034 # for the tests
	is_plain=true
	mkdir plain
	printf '#!/bin/bash\nexec %q --no-key "$@"\n' "$(command -v imc-rdma)" >plain/imc-rdma
	chmod +x plain/imc-rdma
	PATH=$work/plain:$PATH
fi

# serve ARGUMENT...: replaces the server, at the far end if there is one. Sets
# $server, and $stag for the first region; its output is in "table" and "log".
serve() {
	stop_server TERM
	: >table
	: >log
	"${on_far[@]}" imc-rdma serve "$@" >table 2>>log &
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

# rdma_exits STATUS PATTERN ARGUMENT...: imc-rdma exits so, and says so.
rdma_exits() {
	timeout 60 imc-rdma "${@:3}" >/dev/null 2>error
	same $? "$1" && has "^imc-rdma: .*$2" error
}

# Without segmentation offload a filter sees packets, not whole batches.
make_far_end() {
	make_hosts || skip_all 'the kernel has no veth'
	nft add table ip test || skip_all 'the kernel has no nftables'
	ethtool -K near tx-udp-segmentation off &&
		"${on_far[@]}" ethtool -K far tx-udp-segmentation off || exit
}

# filter HOOK RULE: the only rule for our packets, at both ends.
filter() {
	local rules="flush ruleset
		table ip test {
			chain only {
				type filter hook $1 priority 0
				meta l4proto udp $2
			}
		}"

	nft "$rules" && "${on_far[@]}" nft "$rules"
}

# counted near|far: the packets that the rule's counter has seen there.
counted() {
	if [ "$1" = far ]; then
		"${on_far[@]}" nft list ruleset
	else
		nft list ruleset
	fi | figure packets -
}

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# What imc-rdma puts on a link, and what it does when the link or peer fails.

. test/tools/rdma/common.sh

make_far_end
head -c 1M /dev/urandom >data
mkdir folder
echo old >folder/file

# marks HOOK MATCH ARGUMENT...: no packet of either end escapes the match.
marks() {
	filter "$1" "$2 counter" && imc-rdma "${@:3}" &&
		(($(counted near) > 0 && $(counted far) > 0)) &&
		filter "$1" "${2% *} != ${2##* } counter" && imc-rdma "${@:3}" &&
		same "$(counted near) $(counted far)" '0 0'
}

serve --bind "$FAR" --writable --dscp 46 data
get=(get "$FAR" "$stag" -o copy)
check 'a get arrives with its DSCP, both ways' \
	marks input 'ip dscp 46' "${get[@]}" --dscp 46
check 'a put arrives with its DSCP, both ways' \
	marks input 'ip dscp 46' put --dscp 46 "$FAR" "$stag" copy
check 'DSCP 46 leaves with priority 5' \
	marks output 'meta priority 0:5' "${get[@]}" --dscp 46
check "a server answers with its peer's DSCP" \
	marks input 'ip dscp 8' "${get[@]}" --dscp 8
check 'a server warns of a DSCP that is not its own' has 'warning.*0x20.*0xb8' log

# counts NAME LEAST MOST ARGUMENT...: a figure of a get. A stalled host causes resends, which
# change the figures, so such a run gets another try.
counts() {
	for _ in 1 2 3 4 5; do
		imc-rdma "${get[@]}" --stats "${@:4}" 2>stats || break
		cmp copy data || break
		(($(figure "$1" stats) >= $2 && $(figure "$1" stats) <= $3)) && return
		(($(figure resends stats) > 0)) || break
	done
	note <stats
	return 1
}

check '--payload-size sets the packets' \
	counts packets-received 2048 2060 --payload-size 512
check 'a payload beyond the MTU arrives too' \
	counts packets-received 128 140 --payload-size 8192
check '--ack-trigger sets the ACKs' counts acks-sent 1024 9999 --ack-trigger 0 --payload-size 1024
check '--ack-minimum sets the ACKs' \
	counts acks-sent 2048 99999 --payload-size 64 --ack-minimum 2048
check 'a peer with no route is named' \
	rdma_exits 1 'cannot reach 198.51.100.1' get 198.51.100.1 1

check "packets grow to the link's MTU" counts packets-received 740 800
ip link set near mtu 9000
check "packets stay small if the peer's MTU is smaller" counts packets-received 1024 1040
check "a put's packets stay small too" imc-rdma put "$FAR" "$stag" copy --timeout 3000
"${on_far[@]}" ip link set far mtu 9000
check 'packets grow to the largest payload on a link with jumbo frames' counts packets-received 128 256
filter input "ip saddr $FAR ip frag-off & 0x4000 != 0 meta length > 1500 drop"
check 'a get gets past a router that silently drops large answers, unless it may split them' \
	counts resends 0 9999 --timeout 5000
filter input counter
ip link set near mtu 1500
"${on_far[@]}" ip link set far mtu 1500

# flaps SECONDS ARGUMENT...: our own link goes down for that long, during a series of samples.
flaps() {
	: >error
	imc-rdma "${get[@]}" -I 50 --count 10 "${@:2}" 2>error &
	eventually test -s error
	ip link set near down
	sleep "$1"
	ip link set near up
	wait $!
}
check 'a get outlasts a second without its own link' flaps 1
flaps 2 --timeout 300
check 'a get that does not outlast it blames its own link' has 'this host has no route' error
eventually link_is_up

"${on_far[@]}" ip address add 192.0.2.9/24 dev far
serve --bind 0.0.0.0 --writable data
for address in "$FAR" 192.0.2.9; do
	check "a server on all addresses answers at $address" \
		cmp data <(imc-rdma get "$address" "$stag" --timeout 3000)
done
check 'it also refuses from the address that was called' rdma_exits 1 'no region has' get 192.0.2.9 7

filter input drop
check 'a silent peer times out' \
	rdma_exits 1 'does not answer' "${get[@]}" --timeout 200

# Starts a get, and returns once the link has stalled in its middle.
stall() {
	filter input 'quota over 6 mbytes counter drop'
	imc-rdma get "$FAR" "$stag" -o "$1" 2>error &
	client=$!
	eventually is_stalled
}

is_stalled() {
	(($(counted near) > 0))
}

# ends STATUS [PATTERN]: the get ends so, and has changed no file.
ends() {
	wait "$client" 2>/dev/null
	same $? "$1" && { [ $# = 1 ] || has "$2" error; } &&
		same "$(ls -A folder) $(cat folder/file)" 'file old'
}

truncate -s 64M large
serve --bind "$FAR" large
stall folder/new && kill -TERM "$client"
check 'an interrupted get says so, and leaves no file' \
	ends 1 'interrupted by SIGTERM'
stall folder/file && kill -KILL "$client"
check 'a killed get leaves the old file' ends 137
stall folder/file && stop_server KILL && filter input accept
check 'a server killed in mid-transfer fails the get, and the old file stays' \
	ends 1 "at $FAR: the peer (has ended|does not answer)"
finish

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The DTLS layer on real sockets: against OpenSSL, in a capture, and as ports and peers change.

headers=$PWD/external/rdma library=$(realpath "${BUILD:-build}/libimc-rdma.a")
. test/tools/rdma/common.sh

# links OPEN_CALL LIBRARY...
links() {
	cc -x c - -x none -I "$headers" "$library" "${@:2}" -o program 2>link-errors <<-EOF && ./program
		#include <imc-rdma.h>
		int main(void)
		{
			struct rud_config config = rud_config_default();
			uint8_t key[RUD_KEY_SIZE] = { 1 };
			struct rud_udp *udp;

			return $1, &config, &udp);
		}
	EOF
}
check 'a program without a key links no mbedTLS' links 'rud_udp_open(0'
check 'a program with a key links as the header says' \
	links 'rud_udp_open_keyed(0, 0, key' -lmbedtls -lmbedx509 -lmbedcrypto
check "the library's own names do not leak into a program" \
	same "$(nm --defined-only --extern-only "$library" | awk 'NF == 3 && $3 !~ /^rud_/')" ''

make_far_end
head -c 1M /dev/zero | tr '\0' A >data
serve --bind "$FAR" --key key data

# s_client ARGUMENT...
s_client() {
	timeout 20 openssl s_client -dtls1_2 -brief -connect "$FAR:4793" "$@" </dev/null >handshake 2>&1
}
shakes_hands() {
	s_client -psk "$(<key)" && has 'Ciphersuite: ECDHE-PSK-CHACHA20-POLY1305' handshake
}
# is_turned_away ALERT ARGUMENT...
is_turned_away() {
	! s_client "${@:2}" && has "alert $1" handshake
}
check "OpenSSL's client completes a handshake, with forward secrecy" shakes_hands
check 'it fails with a wrong key' is_turned_away 'bad record mac' -psk "$(tr 0-9a-f 1-9a-f0 <key)"
check 'it gets no cipher without AEAD' \
	is_turned_away 'handshake failure' -psk "$(<key)" -cipher 'PSK:!CHACHA20:!AESGCM:!AESCCM'

# Counts the datagrams of a get in which 8 served bytes show at the 200th byte.
count_clear() {
	filter input '@th,1600,64 0x4141414141414141 counter' &&
		imc-rdma get "$FAR" "$stag" "$@" | cmp - data && counted near
}
check 'no served byte shows on the link' same "$(count_clear --key key)" 0

# Shows the client at PORT to the server, as a NAT would.
translate_to() {
	nft "flush ruleset
		table ip nat-like {
			chain out {
				type filter hook output priority 0
				udp dport 4793 udp sport set $1
			}
			chain in {
				type filter hook prerouting priority 0
				udp dport $1 udp dport set $client_port
			}
		}"
}
survives_new_ports() {
	local client port
	: >progress
	imc-rdma get "$FAR" "$stag" --key key -I 100 --count 30 -o copy 2>progress &
	client=$!
	eventually test -s progress || return
	client_port=$(ss -Huan | sed -nE 's/^UNCONN.*:([0-9]+) .*/\1/p')
	for port in 1111 2222; do
		translate_to "$port" && eventually has_grown "$(wc -l <progress)" || return
	done
	wait "$client"
}
has_grown() {
	(($(wc -l <progress) > $1 + 1))
}
check "a get goes on when a NAT changes the client's port" survives_new_ports
nft flush ruleset

# calls PORT ADDRESS...
calls() {
	same "$(tr a-f A-F <key | basenc --base16 --decode | timeout 60 rdma-call-many "$@")" success
}
check 'a server can call another' calls 4793 "$FAR"
# The kernel then holds on to what is sent to a missing neighbour, which fills the socket.
ip ntable change name arp_cache dev near retrans 60000
check 'hosts that are down hold up no call to one that is up' calls 0 192.0.2.{10..250} "$FAR"

serve --bind "$FAR" --no-key data
check 'without a key, the same filter sees the served bytes' test "$(count_clear --no-key)" -gt 500
check "a server without a key turns OpenSSL's client away" \
	is_turned_away 'insufficient security' -psk "$(<key)"
finish

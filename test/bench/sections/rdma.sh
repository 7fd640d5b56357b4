# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash disable=SC2154 # run defines bench
#
# imc-rdma beside libfabric, in ping-pong over one kind of link.

play() {
	local small large jumbo
	small=$("$bench/pingpong-on-veth" "$1" 64 10000 1500)
	large=$("$bench/pingpong-on-veth" "$1" 65536 2000 1500)
	jumbo=$("$bench/pingpong-on-veth" "$1" 65536 2000 9000)
	printf 'small %s\nlarge %s\njumbo %s\n' "$small" "$large" "$jumbo" | record "$1"
}

interleave play imc-rdma keyed rxd tcp

table "imc-rdma beside libfabric's udp;ofi_rxd: microseconds for a message, one way" imc-rdma rxd
row '64 bytes' small 1
row '64 KiB' large 1/1.5

table "imc-rdma beside libfabric's tcp" imc-rdma tcp
row '64 bytes' small 1
row '64 KiB, MTU 1500' large 1.25
row '64 KiB, MTU 9000' jumbo 1

table "imc-rdma with a key, beside the same without" keyed imc-rdma
row '64 bytes' small
row '64 KiB, MTU 1500' large
row '64 KiB, MTU 9000' jumbo

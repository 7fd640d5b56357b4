#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Much data between two network namespaces, both ways, with and without loss: bulk.sh MIB [--no-key]

. test/tools/rdma/common.sh

SIZE=$(($1 << 20))
PACKETS=$((SIZE / 1416)) # the payload at an MTU of 1500

make_far_end
head -c "$SIZE" /dev/urandom >original
truncate -s "$SIZE" written
serve --bind "$FAR" --writable original written
written_stag=$(awk 'NR == 2 { print $1 }' table)

# Too little address space to hold the region.
bounded() (
	ulimit -v $((64 << 10))
	imc-rdma "$@" --stats 2>stats || ! note <stats
)

get() {
	bounded get "$@" "$FAR" "$stag" | cmp - original
}

put() {
	truncate -s 0 written && truncate -s "$SIZE" written &&
		bounded put "$@" "$FAR" "$written_stag" original &&
		cmp written original
}

# few_acks PACKETS ACKS: by their names in the statistics.
few_acks() {
	local packets acks

	packets=$(figure "$1" stats) acks=$(figure "$2" stats)
	echo "$packets $1, $acks $2" | note
	((packets >= PACKETS && acks > 0 && acks * 12288 <= SIZE))
}

# with_loss PERCENT COMMAND: it works, though the data's way loses that much.
with_loss() {
	local end=near began=$SECONDS

	[ "${*: -1}" = put ] && end=far
	filter input "numgen random mod 100 < $1 counter drop" && "${@:2}" ||
		return
	echo "$(counted "$end") dropped, $((SECONDS - began)) s" | note
	(($(counted "$end") > PACKETS * $1 * 9 / 1000))
}

check "get fetches $1 MiB intact, in 64 MiB of address space" get
check "get's data takes at most one ACK per 12 KiB" \
	few_acks packets-received acks-sent
check "get's requests take at most one ACK per 12 KiB" few_acks packets-sent acks-received
check "put writes $1 MiB intact, in 64 MiB of address space" put
check "put's data takes at most one ACK per 12 KiB" \
	few_acks packets-sent acks-received

# Each run has its own first PSN, or the server may take it for an earlier one.
first_psn=$((2 ** 32 - PACKETS / 2))
wrapping() {
	"$1" --first-psn $((first_psn += 1000))
}

# The PSN is 4 bytes into the payload; a request's type is 2.
wraps() {
	filter input '@th,64,5 2 @th,96,32 { 0xffffffff, 0 } counter' &&
		wrapping "$1" && (($(counted far) >= 2))
}

for command in get put; do
	# With a key, the filter cannot see the PSN.
	! $is_plain || check "$command is intact across a PSN wrap" wraps $command
	check "$command is intact at 1% loss" with_loss 1 $command
	check "$command is intact at 10% loss, across a wrap" \
		with_loss 10 wrapping $command
done
finish

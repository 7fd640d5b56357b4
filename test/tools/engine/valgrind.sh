#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The model's cache beside Valgrind's simulation of the same accesses on the host: valgrind.sh MACHINE
# The matrices need a cache that they outgrow, so this one has 256 KiB.
# shellcheck disable=SC2016 # awk expands these
. test/support/helpers.sh

names=(copy scale add triad naive blocked)
# Valgrind's cache goes by virtual addresses, and huge pages make those like the real ones.
capture "$telemark" --machine "$1" --cores 1 --timeout 900 --engine-options cache-size=256K,cache-ways=32 \
	--file "$build/test/tools/engine/kernels" --cmd "
	echo always >/sys/kernel/mm/transparent_hugepage/enabled; kernels 0 ${names[*]}"
check 'the kernels run in the guest' same "$status" 0

valgrind -q --tool=cachegrind --cache-sim=yes --D1=262144,32,128 --I1=32768,8,128 --LL=262144,32,128 \
	--cachegrind-out-file="$work/simulated" "$build/test/tools/engine/host-kernels" 0 "${names[@]}" \
	>/dev/null 2>&1
# After a line's number come Ir, I1mr, ILmr, Dr, D1mr, DLmr, Dw and D1mw.
awk '/^fn=/ { name = $0 } /^[0-9]/ && sub(/^fn=kernel_/, "", name) + (name !~ /^fn=/) {
	read[name] += 128 * $6; written[name] += 128 * $9
} END { for (name in read) printf "%s %.0f %.0f\n", name, read[name], written[name] }' \
	"$work/simulated" >"$work/reference"

# Interrupts add traffic of their own while a kernel runs, and POWER10 counts in steps of 512 KiB.
agrees() {
	awk -v name="$1" '$1 == name { read[++found] = $2 / 1048576; written[found] = $3 / 1048576 } END {
		printf "# %s: MiB read %.1f (Valgrind %.1f), written %.1f (%.1f)\n", name, read[1], read[2], written[1], written[2]
		exit found != 2 || (read[1] - read[2]) ^ 2 > (0.03 * read[2] + slack) ^ 2
	}' slack="$2" "$work/out" "$work/reference"
}

for name in "${names[@]:0:5}"; do
	check "the model reads what Valgrind does for $name, within 3%" agrees "$name" 0.5
done
check 'the model reads what Valgrind does for the blocked multiply, within 3 MiB' agrees blocked 3
check 'a blocked multiply moves under a tenth of what a naive one does' \
	awk '{ read[$1] = $2 } END { exit !(read["blocked"] > 0 && read["blocked"] < read["naive"] / 10) }' "$work/out"
finish

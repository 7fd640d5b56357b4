#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The model's cache beside Valgrind's simulation of the same accesses on the host: valgrind.sh MACHINE
# shellcheck disable=SC2016 # awk expands these
. test/support/helpers.sh

# run_both KIB NAME...: with a cache of that size.
run_both() {
	local cache=$(($1 * 1024)),32,128
	capture "$telemark" --machine "$machine" --cores 1 --timeout 900 --engine-options "cache-size=$1K" \
		--file "$build/test/tools/engine/kernels" --cmd "kernels 0 ${*:2}"
	check "the kernels run in the guest, with a cache of $1 KiB" same "$status" 0

	valgrind -q --tool=cachegrind --cache-sim=yes --D1="$cache" --I1=32768,8,128 --LL="$cache" \
		--cachegrind-out-file="$work/simulated" "$build/test/tools/engine/host-kernels" 0 "${@:2}" \
		>/dev/null 2>&1
	# After a line's number come Ir, I1mr, ILmr, Dr, D1mr, DLmr, Dw and D1mw.
	awk '/^fn=/ { name = $0; if (!sub(/^fn=kernel_/, "", name)) name = "" }
		/^[0-9]/ && name { read[name] += 128 * $6; written[name] += 128 * $9 }
		END { for (name in read) printf "%s %.0f %.0f\n", name, read[name], written[name] }' \
		"$work/simulated" >"$work/reference"
}

# agrees NAME SLACK [writes]: in MiB
agrees() {
	awk -v name="$1" '$1 == name { read[++found] = $2 / 1048576; written[found] = $3 / 1048576 } END {
		printf "# %s: MiB read %.1f (Valgrind %.1f), written %.1f (%.1f)\n", name, read[1], read[2], written[1], written[2]
		exit found != 2 || (read[1] - read[2]) ^ 2 > (0.03 * read[2] + slack) ^ 2 ||
			(writes && (written[1] / written[2] - 1) ^ 2 > 0.03 ^ 2)
	}' slack="$2" writes="${3:-}" "$work/out" "$work/reference"
}

machine=$1
run_both 4096 copy scale add triad
for name in copy scale add triad; do
	check "the model reads and writes what Valgrind does for $name, within 3%" agrees $name 0 writes
done

# The matrices must outgrow the cache. Interrupts then push more out of it.
run_both 256 naive blocked
check 'the model reads what Valgrind does for the naive multiply, within 3%' agrees naive 0
check 'the model reads what Valgrind does for the blocked multiply, within 4 MiB' agrees blocked 4
check 'a blocked multiply moves under a tenth of what a naive one does' \
	awk '{ read[$1] = $2 } END { exit !(read["blocked"] > 0 && read["blocked"] < read["naive"] / 10) }' "$work/out"
finish

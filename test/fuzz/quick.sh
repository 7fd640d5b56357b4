#!/bin/sh
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Each fuzz target on its seeds, and a fixed number of mutations of them.
. external/selftest/tap.sh

# survives FOLDER RUNS
survives() {
	mkdir -p "$1/finds"
	# Seeds given as files, not as a folder, are left as they are.
	if "$1/target" -seed=1 -runs="$2" -max_len=8192 -artifact_prefix="$1/finds/" \
		-seed_inputs="$(printf '%s\n' "$1"/seeds/* | paste -sd ,)" \
		>"$1/quick.log" 2>&1 && grep -q "^Done $2 runs" "$1/quick.log"; then
		return
	fi
	tail -n 40 "$1/quick.log" | note
	return 1
}

for source in test/fuzz/fuzz-*.c; do
	name=${source#test/fuzz/fuzz-}
	name=${name%.c}
	case $name in
	elf | ffs) runs=300000 ;;
	ecc) runs=50000 ;;
	dtls) runs=300 ;;
	*) runs=10000 ;;
	esac
	check "$name holds on its seeds and $runs mutations" \
		survives "${BUILD:-build}/fuzz/$name" "$runs"
done
finish

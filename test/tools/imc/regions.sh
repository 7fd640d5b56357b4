#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The marks of a script, and the guide's stencil against a calculation by hand:
# regions.sh MACHINE [stencil]
# shellcheck disable=SC2016 # the $names in quotes are jq's
set -u
. test/tools/imc/records.sh

cross=${CROSS:-powerpc64le-linux-gnu-}
points=$((4 << 22))

# region_holds RECORD NAME FILTER
region_holds() {
	json_holds "$1" "[\$all[] | select(.region == \"$2\")][0] | $3"
}

# is_local RECORD SCOPE SHARE
is_local() {
	region_holds "$1" sweep "$2.local_share.value | . != null and (. - $3 | fabs) <= 0.05"
}

build_stencil() {
	"${cross}gcc" -O2 -fopenmp -Iexternal/imc test/tools/imc/guest/stencil.c -o "$work/stencil" ||
		bail_out 'cannot compile'

	# The compiler decides it, so we count from the loop's branch back to its target.
	read -r branch target < <("${cross}objdump" --disassemble=sweep._omp_fn.0 --no-show-raw-insn \
		"$work/stencil" | awk '$2 == "bdnz" { print $1, $3 }')
	per_point=$(((16#${branch%:} - 16#$target) / 4 + 1))
	echo "# the loop has $per_point instructions"
}

# check_stencil MACHINE
check_stencil() {
	for scope in machine task; do
		check "$scope: the region has its four visits" region_holds $scope sweep '.visits == 4'
		check "$scope: its instructions are within 1%" \
			region_holds $scope sweep ".$scope.user_instructions.value | within($points * $per_point; 0.01)"
		if [[ $1 == powernv9 ]]; then
			check "$scope: its flops are within 1%" \
				region_holds $scope sweep ".$scope.flops.value | within($points * 3; 0.01)"
		else
			check "$scope: the catalog has no flops, and the group says so" \
				region_holds $scope sweep ".$scope.flops | .value == null and (.not_available | length > 0)"
		fi
		check "$scope: its bytes are within 3%" region_holds $scope sweep "[.machine |
			.memory_read_bytes.value, .memory_written_bytes.value] | all(within($points * 8; 0.03))"
	done
	check "memory on the thread's chip is local" is_local machine .machine 1
	check 'memory on the other chip is remote' is_local remote .machine 0
	check 'interleaved memory is half local' is_local task .task 0.5
}

if [[ ${2:-} ]]; then
	build_stencil
	boot 'record-imc stencil marks' --machine "$1" --cores 1 --packages numactl --file "$work/stencil"
	check_stencil "$1"
else
	boot 'record-imc marks' --machine "$1"
fi

check "a script's regions nest, in each run, and another user may mark them" \
	json_holds script '[$all[] | [.region, .visits]] == [[null, null], ["outer", 1], ["a \"b\"", 2], ["open", 1]]'
check "a region has its own work, and the outer one has it too" json_holds script \
	'[$all[1:3][].machine.user_instructions.value] as [$outer, $inner] |
		($inner | within(2 * 67108864; 0.05)) and ($outer | within(3 * 67108864; 0.05))'
check 'a region with no end has no figure' \
	region_holds script open '.machine.user_instructions | .value == null and (.not_available | test("do not match"))'
check 'a region with no end is named' says script.errors "region 'open' was still open"
check 'a command with no marks is named' says unmarked.errors "'true' marked no region"
check 'a command outlives a killed imc' says killed '^went on$'
check 'only the killed imc has left its socket' says left '^1$'
finish

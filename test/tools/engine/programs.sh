#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The model's counts on ordinary programs, beside a calculation by hand: programs.sh MACHINE QEMU
# shellcheck disable=SC2016 # the guest and awk expand these
. test/support/helpers.sh

turns=100000
loops='quiet faults calls'
[[ $1 == powernv9 ]] || loops+=' prefixed'
user=$([[ $1 == powernv9 ]] && echo CS_INST_USER || echo ADJUNCT_INST)
if [[ $1 == powernv9 ]]; then
	local=CS_FROM_MEM_LOCAL_USER remote=CS_FROM_MEM_NON_LOCAL_USER
else
	local=DATA_FROM_LMEM remote=DATA_FROM_RMEM
fi

capture "$telemark" --machine "$1" --qemu "$2" --chips 2 --cores 1 --timeout 900 \
	--file "$build/test/tools/engine/placed" \
	--file "$build/test/tools/engine/kernels" --file "$build/test/tools/engine/faulting" --cmd "
	taskset -c 0 kernels 0 copy copy scale add triad fits straddle memset devzero
	taskset -c 0 kernels 4232 triad | sed 's/^/padded-/'
	taskset -c 0 head -c 2097152 /dev/zero >small
	for pass in 1 2; do sleep 0.3; taskset -c 0 imc stat --csv -- dd if=small of=/dev/null bs=64k 2>&1; done | grep ,0,,memory_read_bytes | tail -n 1
	for loop in $loops; do
		for turns in 1 $((turns + 1)); do
			perf stat -x , -e thread_imc/CPM_$user/ faulting \$loop \$turns 2>&1 | sed \"s/^/\$loop /; s/,.*//\"
		done
	done
	for pmu in core thread; do
		[ \$pmu = core ] && target=-a || target=
		[ $1 != powernv9 ] || perf stat -x , \$target -e \${pmu}_imc/CPM_CS_FLOP_USER/ \\
			faulting flops $turns 2>&1 | sed \"s/^/flops-\$pmu /\"
		for node in 0 1; do
			perf stat -x , \$target -e \${pmu}_imc/CPM_$local/,\${pmu}_imc/CPM_$remote/ \\
				taskset -c 0 placed \$node 2>&1 | cut -d , -f 1 | xargs echo placed-\$pmu-\$node
		done
	done
	perf stat -x , -a -e core_imc/event=0x60/ true 2>&1 | sed 's/^/unfed /'
	[ $1 != powernv9 ] || perf stat -x , -C 0 -e nest_powerbus0_imc/PM_PB_CYC/ sleep 1 2>&1 | sed 's/^/fabric /'
	[ $1 != powernv9 ] || workload hold 64 perf stat -a -M Memory-bandwidth-MCS,mcs01-read,mcs23-read workload stream read 2>&1
	[ $1 != powernv9 ] || perf stat -C 0 -M powerbus_freq sleep 2 2>&1"
check 'the programs run' same "$status" 0
note <"$work/out"

# moves NAME READ WRITTEN: in MiB, within 3% of the larger, by each family of counters.
# The last run of a name counts, since the end of the boot can disturb the first.
moves() {
	awk -v name="$1" -v read="$2" -v written="$3" '$1 == name {
		found = NF >= 3
		for (i = 2; i <= NF; i++)
			if (($i / 1048576 - (i % 2 ? written : read)) ^ 2 > (0.03 * (read > written ? read : written)) ^ 2)
				found = 0
	} END { exit !found }' "$work/out"
}

check "STREAM's copy reads and writes one array" moves copy 32 32
check "STREAM's scale reads and writes one array" moves scale 32 32
check "STREAM's add reads two arrays and writes one" moves add 64 32
check "STREAM's triad reads two arrays and writes one" moves triad 64 32
check "STREAM's triad moves the same with another alignment" moves padded-triad 64 32
check 'a working set that fits is read once' moves fits 32 0
check 'a load that lies in two lines reads both' moves straddle 32 0
check "memset() to zero counts as writes" moves memset 0 32
check "the kernel's clearing of a user's buffer counts as writes" moves devzero 0 32
check 'a measurement starts with an empty cache, whatever the last one left there' \
	awk -F , '$5 == "memory_read_bytes" { read = $6 } END { exit read < 1.5 * 1048576 }' "$work/out"

# The run of one turn shows what it costs to start the program.
counts_exactly() {
	awk -v name="$1" -v expected=$((64 * turns)) '$1 == name { count = $2 - count }
		END { print "#", count, "of", expected; exit (count / expected - 1) ^ 2 > 0.0005 ^ 2 }' "$work/out"
}

for loop in $loops; do
	check "the loop \"$loop\" counts within 0.05%" counts_exactly "$loop"
done

# reads_from NAME FIELD: that field has the 128 MiB that "placed" reads, and the other has little.
reads_from() {
	awk -v name="$1" -v field="$2" '$1 == name { right = $field / 2 ^ 20; wrong = $(5 - field) / 2 ^ 20 }
		END { exit (right - 1) ^ 2 > 0.03 ^ 2 || wrong > 0.03 }' "$work/out"
}

for pmu in core thread; do
	check "$pmu: the reads from the chip's own memory are local" reads_from placed-$pmu-0 2
	check "$pmu: those from the other chip's are remote" reads_from placed-$pmu-1 3
	[[ $1 != powernv9 ]] || check "$pmu: flops count within 0.2%, though faults interrupt them" \
		awk -F '[ ,]' -v name=flops-$pmu -v expected=$((10 * turns)) \
		'$1 == name { count = $2 } END { exit (count / expected - 1) ^ 2 > 0.002 ^ 2 }' "$work/out"
done
check 'perf shows no count for an event that is not modelled' has '^unfed <not supported>' "$work/out"

# metric_is PATTERN UNIT LOW HIGH: the sum of perf's metrics with such a name.
metric_is() {
	sed -nE "s/.*# +([0-9.]+) +$2 +$1.*/\1/p" "$work/out" |
		awk -v low="$3" -v high="$4" '{ sum += $1 } END { print "#", sum; exit sum < low || sum > high }'
}

if [[ $1 == powernv9 ]]; then
	check "perf's metric for all memory traffic has the 64 MiB" metric_is Memory-bandwidth-MCS MB 60 80
	check 'so have its metrics for reads' metric_is 'mcs..-read' MB 60 80
	check "perf's metric for the fabric's clock is a frequency" metric_is powerbus_freq GHz 1.5 2.5
	check "likwid's memory events are counted too" has '^triad( [0-9]+){4}$' "$work/out"
	check "the fabric's clock runs at 2 GHz" awk -F '[ ,]' \
		'$1 == "fabric" { rate = $2 / $5 } END { exit (rate / 2 - 1) ^ 2 > 0.05 ^ 2 }' "$work/out"
fi
finish

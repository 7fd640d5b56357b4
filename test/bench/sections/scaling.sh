# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
# shellcheck disable=SC2154 # bench and work come from ../run
#
# How Telemark's cost grows with the machine and with the catalog. Its counts
# hardly vary, so each side runs once.

# shellcheck source=test/bench/meter.sh
. "$bench/meter.sh"

# compare_calls MACHINE THREADS CORES: 16 chips of CORES, beside one core.
compare_calls() {
	forget
	repeat_calls --machine "$1" --threads "$2" --cores 1
	keep small calls
	repeat_calls --machine "$1" --threads "$2" --cores "$3" --chips 16
	keep large calls
	table "$1, SMT$2: 16 chips of $3 cores beside 1 core, instructions" large small
	row 'Core START' calls-start-instructions 1
	row 'Core STOP' calls-stop-instructions 1
	row 'Core INIT' calls-init-instructions 1
}

compare_calls powernv9 1 24
compare_calls powernv10 1 32
compare_calls powernv10 8 2

for machine in powernv9 powernv10; do
	forget
	measure_boot small cpus --machine $machine
	measure_boot large cpus --machine $machine --chips 4 --cores 4 --threads 4
	table "$machine: boot of 64 threads on 4 chips beside 2 threads" large small
	row 'All threads, M instructions' cpus-all-million 32
	row 'Wall time, nest live, ms' cpus-live-boot-ms
done

# With the engine model the nest is live, so every event is published.
forget
generate_catalog least 1 0
generate_catalog small 479 41
generate_catalog large 4790 419
for side in small large; do
	for size in least $side; do
		boot_to_kernel --engine 1 --catalog "$work/$size.dtb"
		require_flash_catalog
		grep -q ' 0 faulty, 0 not on' "$work/console" ||
			die "units were dropped: $(tail "$work/console")"
		keep $side "${size/$side/full}"
	done
	echo "catalog $(extra $side full-all-million least-all-million)" | record $side
done
table 'powernv9: boot with 4,790 events beside 479' large small
row 'All threads, M instructions' full-all-million 10
row '  the catalog alone' catalog
row 'Wall time, ms' full-boot-ms

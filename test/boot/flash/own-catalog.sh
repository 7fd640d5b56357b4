#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# "make run CATALOG=" with a faulty unit, a pruned one and a dead microcode:
# each costs only itself, and the tree says why. own-catalog.sh [counts]
set -u
# shellcheck source=test/boot/flash/linux.sh
. test/boot/flash/linux.sh

chips=2
catalog=$records/catalog.dts
# Every nest unit but nx, bit 36.
vector=fffffffff7ffe000

# nest_unit NAME REG EVENTS
nest_unit() {
	echo "/ { $1@$2 {
		compatible = \"ibm,imc-counters\"; type = <0x10>; reg = <0x$2 8>;
		size = <0x40000>; offset = <0x180000>; cb_offset = <0x3fc00>;
		events = <$3>; events-prefix = \"PM_\";
	}; };"
}

make_run() {
	make run BUILD="$build" RUN_NEEDS= COLD=1 CHIPS="$chips" CORES=1 FILES="${guest_files[*]}" \
		TIMEOUT=$((${TEST_TIMEOUT:-900} * 9 / 10)) CMD="$1" "${@:2}"
}

{
	cat hw/catalogs/power9.dts
	nest_unit phb0 338 0x99
	nest_unit phb1 358 '&mcs_events'
	nest_unit nx 3f8 '&mcs_events'
} >"$catalog"

boot_linux "check-state check-events${1:+ check-memory}" \
	make_run CATALOG="$catalog" ENGINE_OPTIONS=dead=0,vector=1:0x$vector
check 'Linux has the sound units that the machine has' \
	same "$(published | xargs)" "core $(echo mba{0..7}) mcs01 mcs23 phb1 powerbus0 thread trace"
check 'the tree says why the others are missing' same "$(dropped)" \
	"nx unavailable no chip's availability vector has it
phb0 faulty dangling phandle 0x99 in events"
check "the tree has the live chip's vector" \
	same "$(fdtget -t x "$records/fdt" $report/chips/chip@1 availability-vector)" \
	"${vector:0:8} ${vector:8}"
check_first_chip_is_dead
finish

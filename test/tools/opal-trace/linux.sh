#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Linux's calls: in the demonstration, across a kexec, and beside stock skiboot. linux.sh MACHINE
. test/support/helpers.sh

machine=$1
run=("$telemark" --machine "$machine")

capture "${run[@]}" --opal-trace "$work/demo"
grep -E ' cpu 0x|^    chip' "$work/out" >"$work/shown"
check "the demonstration shows a core's three calls and a nest's two" \
	same "$(grep -oE '[A-Z]+\(type=[A-Z]+' "$work/shown" | xargs)" \
	'INIT(type=CORE START(type=CORE STOP(type=CORE START(type=NEST STOP(type=NEST'
check 'each line that it shows is in the trace of that run' same "$(grep -vxFf "$work/demo" "$work/shown")" ''
check "the trace has none of Linux's console and polling calls" lacks '(CONSOLE|POLL_EVENTS).* = ' "$work/demo"

capture "${run[@]}" --kexec --cmd 'kexec-then true' --opal-trace "$work/kexec"
check "both kernels' calls show" same "$(grep -c 'INIT(type=CORE, .* pir=0) = SUCCESS' "$work/kexec")" 2

# The recipe of doc/port-it.md.
for bios in "$build/telemark.lid" skiboot; do
	capture "${run[@]}" --bios "$bios" --cores 1 --catalog "hw/catalogs/power${machine#powernv}.dts" \
		--opal-trace "$work/${bios##*/}" --opal-trace-options imc,diff \
		--cmd 'perf stat -a -e core_imc/CPM_NON_IDLE_INST/ true'
done
check 'stock skiboot starts the engine' has running: "$work/skiboot"
# Stock skiboot finds no nest microcode under QEMU.
check 'Telemark makes each core call and write of stock skiboot, in the same order' \
	same "$(diff --minimal "$work/skiboot" "$work/telemark.lid" | grep '^<' | grep -v NEST)" ''
finish

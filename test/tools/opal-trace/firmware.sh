#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The trace of a client that calls from two chips at once. QEMU's own record of the SCOM writes is the
# independent witness. firmware.sh telemark|port|skiboot MACHINE [FLAG...]
. test/support/helpers.sh

bios=$1 machine=$2 trace=$work/calls
case $bios in
telemark) flags=(--payload "$build/client/traced-little.elf") ;;
skiboot) flags=(--payload "$build/client/traced-big.elf" --bios skiboot) ;;
port)
	. test/boot/skiboot/port.sh
	flags=(--payload "$build/client/traced-big.elf" --bios "$port")
	;;
esac
catalog=hw/catalogs/power10.dts
[[ $machine != powernv9 ]] || catalog=hw/catalogs/power9.dts

count() {
	grep -cE -- "$1" "$trace"
}

# Each kind of START or STOP, with the lines under it, and how often it came.
switches() {
	awk '/^[0-9]/ { printf "\n%s %s %s %s", $3, $4, $5, $7; next } { printf ", chip %s %s", $2, $10 }' "$trace" |
		grep -E '(START|STOP)\(type=CORE' | sort | uniq -c | sed 's/^ *//; s/IMC_COUNTERS_//'
}

# The writes to the engines, in the form of --scom-trace. Each chip's stay in their order.
traced_writes() {
	sed -nE 's/^ +chip ([0-9]+) core .* (0x.{8}) <- (0x.{16}) .*/\1 \2 \3/p' "$trace" | sort -s -k 1,1
}

writes_seen_by_qemu() {
	awk '$2 ~ /^0x(1.012[2367]0[0b]|2.010aa[89]|2.01.68[0b]|2.02.40[01])$/' "$work/scom" | sort -s -k 1,1
}

capture "$telemark" --machine "$machine" --chips 2 --cores 1 "${flags[@]}" "${@:3}" \
	--catalog $catalog --opal-trace "$trace" --scom-trace "$work/scom"
check 'the client runs to its end' has '^1\.\.0' "$work/out"
check 'a call has its time, CPU, arguments and result' \
	has '^[0-9]+\.[0-9]{6} cpu 0x[01]00 IMC_COUNTERS_INIT\(type=CORE, address=0x10200000, pir=0x100\) = SUCCESS$' "$trace"
check 'calls that are made at once each come whole, with their own write' same "$(switches)" \
	'300 0x000 START(type=CORE, pir=0) SUCCESS, chip 0 running:
300 0x000 STOP(type=CORE, pir=0) SUCCESS, chip 0 stopped:
300 0x100 START(type=CORE, pir=0x100) SUCCESS, chip 1 running:
300 0x100 STOP(type=CORE, pir=0x100) SUCCESS, chip 1 stopped:'
check 'the writes are those that QEMU saw' same "$(diff <(traced_writes) <(writes_seen_by_qemu) | head)" ''
check "PDBAR's page is named" has '^    chip 1 core 0 PDBAR .* page=0x10200000$' "$trace"
check 'no bit of a register is left unnamed' lacks other-bits "$trace"

grep -A 1 -E 'type=NEST' "$trace" | sed -E 's/^[0-9.]+ cpu 0x... //' | grep -E 'NEST|nest' >"$work/nest"
if [[ $bios == skiboot ]]; then
	check 'stock skiboot finds no microcode under QEMU' same "$(<"$work/nest")" \
		'IMC_COUNTERS_START(type=NEST, pir=0x100) = HARDWARE
IMC_COUNTERS_STOP(type=NEST, pir=0x100) = HARDWARE'
else
	check "a nest's commands come under its calls" same "$(<"$work/nest")" \
		'IMC_COUNTERS_START(type=NEST, pir=0x100) = SUCCESS
    chip 1 nest command <- 1 resume
IMC_COUNTERS_STOP(type=NEST, pir=0x100) = SUCCESS
    chip 1 nest command <- 2 pause'
fi
check 'a call that parks its thread shows' same "$(count ' RETURN_CPU\(\) unfinished$')" 1
check 'the power-off shows, whether it returns or not' same "$(count ' CEC_POWER_DOWN\(request=0\) ')" 1
check 'console calls are left out' lacks CONSOLE "$trace"
finish

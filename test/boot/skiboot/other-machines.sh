#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The port stays out of the way on POWER8, and of a tree that has IMC units already.
. test/support/helpers.sh
. test/boot/skiboot/port.sh

client=${BUILD:-build}/client/engines-big.elf
qemu=$("${BUILD:-build}/setup/fetch" qemu-10.0)/qemu-system-ppc64

ran_the_payload() {
	grep -aq '^1\.\.9' "$work/out" && return
	tail "$work/out" "$work/err" | note
	return 1
}

capture timeout 60 "$qemu" -machine powernv8 -m 2G -nodefaults -display none -serial stdio \
	-device ipmi-bmc-sim,id=bmc -device isa-ipmi-bt,bmc=bmc,irq=10 -bios "$port" -kernel "$client"
check 'the port boots a POWER8' ran_the_payload
check 'the port sets no IMC up on a POWER8' lacks 'imc: |^ok.* a good' "$work/out"

capture "$telemark" --cores 1 --engine 0 --timeout 60 --bios "$port" --payload "$client"
check 'the port does log its IMC on a POWER9' has 'imc: ' "$work/out"

# QEMU leaves its own tree at 16 MiB.
capture "$telemark" --cores 1 --engine 0 --payload none --ram-file "$work/ram"
dd if="$work/ram" bs=1M skip=16 count=1 status=none | dtc -q -I dtb -O dtb -o "$work/tree.dtb"
fdtput -p -t s "$work/tree.dtb" /imc-counters compatible ibm,opal-in-memory-counters
capture "$telemark" --cores 1 --engine 0 --timeout 60 --bios "$port" --payload "$client" \
	--scom-trace "$work/trace" --qemu-arg=-dtb --qemu-arg="$work/tree.dtb"
check "the port boots with a simulator's IMC tree" ran_the_payload
check "with a simulator's IMC tree, the port lets the calls succeed" \
	grep -aq '^ok.* a good START' "$work/out"
check "with a simulator's IMC tree, the port writes to no engine" lacks ' 0x1001220' "$work/trace"
finish

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The same calls on skiboot with our IMC and on QEMU's own: calls.sh MACHINE. The
# checks of the second keep the table in doc/port-it.md true.
. test/support/helpers.sh
. test/boot/skiboot/port.sh

machine=$1
case $machine in
powernv9) halves='0x10012200 0x10012300' ;;
*) halves='0x20014680 0x20018680' ;;
esac

# run BIOS ENDING. Stock skiboot needs a catalog to set its IMC up. The core is
# fused, except for a fast reboot, which QEMU does not get through then.
run() {
	local threads=8
	engines=$halves
	[[ $2 != f ]] || threads=1 engines=${halves#* }
	capture "$telemark" --machine "$machine" --cores 1 --threads $threads --bios "$1" --engine 0 \
		--timeout 60 --catalog "hw/catalogs/power${machine#powernv}.dts" \
		--payload "${BUILD:-build}/client/engines-big.elf" --scom-trace "$work/trace" \
		--qemu-arg=-action --qemu-arg=reboot=shutdown --qemu-arg=-device \
		--qemu-arg="loader,addr=0x0f000000,data=$(printf %d "'$2"),data-len=1"
}

# writes PART: the writes to any engine between the client's marks PART and PART + 1.
writes() {
	awk -v part="$1" '/4d41524b$/ { marks++ }
		marks == part && $2 ~ /^0x(1.012[2367]0[0b]|2.010aa[89]|2.01.68[0b]|2.02.40[01])$/' "$work/trace"
}

# switched PART VALUE: the halves whose HTM mode is VALUE after that part.
switched() {
	writes "$1" | awk -v value="$2" '{ last[$2] = $3 }
		END { for (register in last) if (last[register] == value) print register }' | sort | xargs
}

accepted() {
	sed -n 's/^not ok [0-9]* - \(.*\) is refused: got 0,.*/\1/p' "$work/out" | paste -sd ,
}

running=0xe800000000000000 stopped=0xe000000000000000
declare -A endings=([i]=REINIT_CPUS [r]='a reboot' [f]='a fast reboot' [p]='a power-off')
# skiboot can reboot QEMU's POWER9 only in full.
order='i r f p'
[[ $machine != powernv9 ]] || order='i r p'

for ending in $order; do
	run "$port" "$ending"
	check "the port stops each engine at ${endings[$ending]}" same "$(switched 3 $stopped)" "$engines"
done
check 'the port refuses each bad call and takes the good ones' same "$(grep -c '^ok' "$work/out")" 9
check 'the port writes no register for a bad call' same "$(writes 1)" ''
check 'the port starts both halves of a fused core' same "$(switched 2 $running)" "$halves"
run "$port" n
check 'the port stops no engine at a platform error or an unknown type of reboot' \
	same "$(writes 3), $(switched 4 $stopped)" ", $halves"

for ending in $order; do
	run skiboot "$ending"
	check "stock skiboot leaves the engine running at ${endings[$ending]}" \
		same "$(switched 2 $running | wc -w), $(writes 3)" '1, '
done
check 'stock skiboot accepts each bad call' same "$(accepted)" \
	'START before INIT,page 0,an unaligned page,a page in the firmware,a page past RAM,an unknown type,a PIR wider than 32 bits'
check 'stock skiboot aims the engine at its own code' grep -q ' 0x0000000030000000$' <(writes 1)
finish

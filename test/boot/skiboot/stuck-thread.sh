#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The port stops all engines although skiboot's XSCOM and console locks are never released.
. test/support/helpers.sh
. test/boot/skiboot/port.sh

offset_of() {
	awk -v name="$1" '$3 == name { print "0x" $1 }' "${port%/*}/tree/skiboot.tmp.map"
}

# run CONSOLE_LOCK
run() {
	exec "$telemark" --cores 2 --threads 1 --timeout 280 --bios "$port" --engine-options log=on \
		--payload "$build/client/stuck-big.elf" \
		--qemu-arg=-device --qemu-arg="loader,addr=0x0f000000,data=$(offset_of xscom_lock),data-len=8,data-be=on" \
		--qemu-arg=-device --qemu-arg="loader,addr=0x0f000008,data=$1,data-len=8,data-be=on" \
		>"$work/out" 2>"$work/err" </dev/null
}

# INIT has stopped it once before.
second_core_was_stopped() {
	[[ $(grep -c 'core 1: HTM mode stopped' "$work/err") -ge 2 ]]
}

(run 0)
check 'with the XSCOM lock held, the machine runs to the end' same $? 0
check "with the XSCOM lock held, the stuck thread's core and the next are stopped" \
	same "$(sed -n '/core 1: HTM mode running/,$s/.* core \(.\): HTM mode stopped.*/\1/p' "$work/err" | head -n 2 | xargs)" '0 1'
check 'the line that was held back is logged' has ',3\] imc: chip 0 core 0: PIR 0x. has not finished' "$work/out"

# skiboot's own handler then waits for the console for ever.
: >"$work/err"
run "$(offset_of con_lock)" &
check "with the console's lock held too, the next core is stopped" eventually second_core_was_stopped
finish

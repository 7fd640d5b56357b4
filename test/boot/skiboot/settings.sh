#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The port obeys its settings in NVRAM, and warns only of what is amiss.
. test/support/helpers.sh
. test/boot/skiboot/port.sh

# run FLAG...: the client starts core 0.
run() {
	capture "$telemark" --machine powernv10 --cores 1 --threads 1 --engine 0 --timeout 200 \
		--bios "$port" --payload "$build/client/engines-big.elf" --scom-trace "$work/trace" "$@"
}

# run_with SETTING...: they follow the name of skiboot's part of NVRAM, which takes 12 bytes.
run_with() {
	local name
	"$build/imc-catalog" pack --flash --output "$work/flash" power10=hw/catalogs/power10.dts >/dev/null
	name=$(grep -obUa ibm,skiboot "$work/flash" | cut -d : -f 1)
	printf '%s\0' "$@" | dd of="$work/flash" bs=1 seek=$((name + 12)) conv=notrunc status=none
	run --pnor "$work/flash"
}

# The values that were written to core 0's HTM mode, but for the 0 that disables it.
htm_values() {
	awk '$2 == "0x20018680" && $3 !~ /^0x0*$/ { print $3 }' "$work/trace" | sort -u | xargs
}

skiboots='0xe000000000000000 0xe800000000000000' ibms='0x8000000000000000 0x9000000000000000'

run_with telemark-imc=off
check 'telemark-imc=off is logged' has 'imc: turned off by telemark-imc=off' "$work/out"
check 'telemark-imc=off takes the calls away' has '^not ok.* a good INIT succeeds: got -1,' "$work/out"
check 'with telemark-imc=off, the machine runs and no engine is touched' same "$status $(htm_values)" '0 '

run_with telemark-imc=on telemark-htm=ibm
check "telemark-htm=ibm chooses IBM's values" same "$(htm_values)" "$ibms"
check 'good settings and a good flash give no warning' lacks ',[0-4]\] imc: ' "$work/out"

run_with telemark-imc=of telemark-htm=IBM
check 'a mistyped setting changes nothing' same "$(htm_values)" "$skiboots"
check 'each mistyped setting is named' \
	same "$(sed -n 's/.*,4\] imc: ignoring \([^ ]*\) in NVRAM.*/\1/p' "$work/out" | xargs)" 'telemark-imc telemark-htm'

run --htm-values ibm
check "--htm-values ibm chooses IBM's values" same "$(htm_values)" "$ibms"
check 'QEMU with no flash and no microcode gives no warning' lacks ',[0-4]\] imc: ' "$work/out"
check 'the missing microcode is still logged' has ',5\] imc: chip 0 has no nest counters' "$work/out"
finish

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The real plugin in QEMU, under a bare-metal client: counts, reports, options.
. test/support/helpers.sh

# run_client BYTE_ORDER FLAG...
run_client() {
	capture "$telemark" --threads 2 --timeout 120 \
		--payload "${BUILD:-build}/client/misuse-$1.elf" "${@:2}"
}

client_passed() {
	lacks '^not ok' "$work/out" && grep -q '^1\.\.[1-9]' "$work/out"
}

misuses() {
	sed -n 's/^imc-engine: misuse: \([^:]*: [^:]*\):.*/\1/p' "$work/err"
}

expected='chip 0 core 1: start-without-pdbar
chip 0 core 1: pdbar-moved-while-running
chip 0 core 1: pdbar-outside-ram
chip 0 core 0: ldbar-outside-ram
chip 0 core 0: mixed-ldbar-modes'

run_client little
check 'a little-endian client gets its counts' client_passed
check 'each misuse is named once' same "$(misuses)" "$expected"
check 'nothing else is logged by default' \
	same "$(grep '^imc-engine:' "$work/err" | grep -v misuse:)" ''

run_client big --engine-options log=on
check 'a big-endian client gets its counts' client_passed
check 'a big-endian client has the same misuses' same "$(misuses)" "$expected"
for line in 'core 0: PDBAR page 0x10000000 (0x1001220b = 0x0000000010000000)' \
	'core 1: HTM mode running' 'core 1: HTM mode stopped' \
	'core 0: PIR 0x1 LDBAR trace at 0x11000000' 'nest: HOMER at' 'nest: command pause'; do
	check "log=on shows $line" ended 0 "imc-engine: chip 0 $line"
done

run_client little --engine 0
check 'with no model, the client runs but counts nothing' \
	grep -q '^not ok .* the thread counts its one spin: got 0,' "$work/out"

# with_options OPTIONS REASON [DESCRIPTION]
with_options() {
	run_client little --engine-options "$1"
	check "the model refuses ${3:-$1}" ended 125 "$2"
}

truncate -s 2G "$work/other"
with_options log=on,colour=red "unknown option 'colour=red'"
with_options dead=1 'chip 1, which this machine does not have'
with_options "ram=$work/absent" 'No such file' 'a missing RAM file'
with_options "ram=$work/other" "is not the guest's RAM" "a file that is not the guest's RAM"

for qemu in 10.0 latest; do
	run_client little --qemu $qemu --qemu-arg=-accel --qemu-arg=tcg,thread=single
	check "the model refuses QEMU $qemu with one host thread" ended 125 'share one host thread'
done
run_client little --qemu-arg=-icount --qemu-arg=1
check 'the model refuses -icount' ended 125 'share one host thread'
finish

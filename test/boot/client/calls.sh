#!/bin/sh
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# Run the client's good and bad calls, and check the SCOM writes that they cause.
set -u
. test/support/helpers.sh

all_ok() {
	lacks '^not ok' "$work/out" &&
		same "$(grep '^1\.\.' "$work/out")" "1..$(grep -c '^ok' "$work/out")"
}

# stop_all CHIPS HTM_MODE HTM_MODE: with no model, QEMU lets no HTM mode be read, so
# each engine that was not started is disabled.
stop_all() {
	for chip in $(seq 0 $(($1 - 1))); do
		printf "$chip %s 0x0000000000000000\n" "$2" "$3"
	done
}

# What check_threads() and check_imc() must cause, with nothing from the refused calls.
# expected_writes CHIPS HTM_MODE SECOND_CORES_HTM_MODE PDBAR EVENT_MASK TRACE TRACE_SETTING
expected_writes() {
	all=$(stop_all "$1" "$2" "$3")
	stop="0 $2 0xe000000000000000"
	all_with_first_running=$(echo "$all" | sed "1c $stop")
	start="0 $2 0xe800000000000000"
	mask="0 $5 0x0402010000000000"
	printf '%s\n' "$all" "$all" "$all" "$all" "$stop" \
		"0 $4 0x0000000010000000" "$mask" "$stop" "$start" "0 $6 $7" \
		"$stop" "0 $4 0x0000000010004000" "$mask" "$stop" "$start" "$all_with_first_running" \
		"0 $4 0x0000000010000000" "$mask" "$stop" "$start" "$all_with_first_running"
}

# try MACHINE QEMU BYTE_ORDER CHIPS
try() {
	name="$1, QEMU $2, $3-endian"
	"$build/telemark" --machine "$1" --qemu "$2" --chips "$4" --timeout 120 --engine 0 \
		--payload "$build/client/calls-$3.elf" \
		--scom-trace "$work/trace" >"$work/out" </dev/null
	check "$name: the client powers the machine off" same $? 0
	check "$name: every call gives its result" all_ok

	case $1 in
	powernv9) set -- "$4" 0x10012200 0x10012300 0x1001220b 0x20010aa8 0x20010aa9 0x7fffffc142020000 ;;
	*) set -- "$4" 0x20018680 0x20014680 0x2001868b 0x20028400 0x20028401 0x3fffffc142020000 ;;
	esac
	check "$name: only accepted IMC calls write, and power-off stops the engine" \
		same "$(grep -E '^[0-9]+ 0x[123]' "$work/trace")" "$(expected_writes "$@")"
	# The client's bad read comes just before its bad write. Probing for PCI can fail too.
	check "$name: a failed access resets the XSCOM engine" same 6 \
		"$(grep -C 3 '^0 0x07000123 ' "$work/trace" | grep -cE '^0 0x000900(18|12|13) 0x0+$')"
}

try powernv9 10.0 little 2
try powernv10 10.0 big 1
try powernv9 7.2 big 1
try powernv10 7.2 little 2
try powernv9 latest big 1
try powernv10 latest little 1
try powernv11 latest big 2
finish

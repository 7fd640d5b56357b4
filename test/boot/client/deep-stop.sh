#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The model loses registers in deep stops, and gets them back from the tables that a firmware
# wrote: deep-stop.sh telemark|skiboot. skiboot's stop API shares no code with our writer.
. test/support/helpers.sh
. external/selftest/relay.sh

bios=$build/telemark.lid
if [[ $1 == skiboot ]]; then
	. test/boot/skiboot/port.sh
	bios=$port
fi

run_client() {
	capture "$telemark" --cores 6 --deep-stop --bios "$bios" --timeout 120 \
		--payload "$build/client/deep-stop-big.elf" "$@"
}

run_client --engine-options log=on
relay_results <(grep -E '^(not )?ok |^1\.\.|^# ' "$work/out")
check 'the client ran to its end' same "$finished" 1
check 'the quad lost its power for each layout' same "$(grep -c 'quad 1: powered off' "$work/err")" 2
check 'the model reports no misuse' lacks misuse "$work/err"

run_client --engine-options restore=off
check 'without the restore, exactly the counts after a stop are lost' \
	same "$(sed -n 's/^not ok [0-9]* - the core \([^:]*\).*/\1/p; t; /^not ok/p' "$work/out" | sort -u | xargs)" \
	'counts after stop11 counts after stop5 traces after stop5'
check 'without the restore, stop11 loses PDBAR' has start-without-pdbar "$work/err"
finish

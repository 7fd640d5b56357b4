#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The firmware copes with a microcode that sets itself up again, and with an offline quad:
# microcode.sh powernv9|powernv10. Only the latest QEMU lets the model answer "offline".
. test/support/helpers.sh
. external/selftest/relay.sh

flags=(--cores 1)
[[ $1 != powernv9 ]] || flags=(--cores 5 --deep-stop)

capture "$telemark" --machine "$1" --qemu latest "${flags[@]}" --timeout 300 \
	--payload "$build/client/microcode-little.elf"
relay_results <(grep -E '^(not )?ok |^1\.\.' "$work/out")
check 'the client ran to its end' same "$finished" 1
check 'the model reports no misuse' lacks misuse "$work/err"
finish

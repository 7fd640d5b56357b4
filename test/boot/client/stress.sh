#!/bin/sh
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# Every CPU makes 100,000 calls at once, while the engine model watches for misuse.
# stress.sh MACHINE CHIPS CORES THREADS [QEMU]
set -u
. external/selftest/tap.sh

build=${BUILD:-build}
out=$(mktemp)
trap 'rm -f "$out"' EXIT

"$build/telemark" --machine "$1" --chips "$2" --cores "$3" --threads "$4" --timeout 800 \
	--qemu "${5:-10.0}" --payload "$build/client/stress-little.elf" >"$out" 2>&1 </dev/null
check 'the client runs to its end' same "$(grep '^1\.\.' "$out")" 1..3
check 'every call gives its result, and is counted once' lacks '^not ok' "$out"
check 'no PDBAR moves under a running engine' lacks 'imc-engine: ' "$out"
finish

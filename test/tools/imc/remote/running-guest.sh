#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# A guest's nest counters, served from its RAM file and read from another
# network namespace: running-guest.sh power9|power10|power11
set -u
# shellcheck source=test/tools/imc/remote/hosts.sh
. test/tools/imc/remote/hosts.sh

bytes=$((256 << 20))

has_reached() {
	grep -q "^reached $1" "$records/out"
}

await() {
	until has_reached "$1"; do
		kill -0 "$launcher" 2>/dev/null || bail_out "the guest ended before '$1'"
		sleep 0.1
	done
}

step_to() {
	echo >"$records/keyboard"
	await "$1"
}

is_counting() {
	collect idle "${node[@]}" -- true
	grep -q 'memory read' "$records/idle" && ! grep -q 'not available' "$records/idle"
}

# check_stream STEP METRIC OPPOSITE
check_stream() {
	collect "$1" "${node[@]}" --json -- bash -c "step_to $1"
	check "a $1 of 256 MiB is seen within 3%, on the chip that has the memory" \
		holds "$1" ".chips[1] | .chip == 1 and (.$2.value | near($bytes; 0.03))"
	check "under 5% of a $1 is seen in the other direction and on the other chip" \
		holds "$1" "[.chips[1].$3, .chips[0].$2, .chips[0].$3] |
			all(.value != null and .value < $bytes * 0.05)"
	jq -c .chips "$records/$1" | note
}

check_from_afar() {
	serve "${areas[@]}"
	sed -n 's/^tree: //p' "$records/out" | base64 -di | gunzip >"$records/fdt"
	node=(--catalog "$records/fdt" --stag "${stags[0]}" --stag "${stags[1]}")
	collect paused "${node[@]}" -- true
	check 'a paused nest is said to be paused, on each chip' \
		same "$(grep -c 'memory not available.*paused' "$records/paused")" 2
	step_to held
	check 'imc metrics -I on the node resumes it' eventually is_counting
	check_stream read memory_read_bytes memory_written_bytes
	check_stream write memory_written_bytes memory_read_bytes
}

mkfifo "$records/keyboard"
: >"$records/out"
"$build/telemark" --machine "powernv${1#power}" --chips 2 --cores 1 --shell --engine-options posting=real \
	--ram-file "$records/ram" --file test/tools/imc/remote/guest/be-a-node \
	--timeout $((${TEST_TIMEOUT:-900} * 9 / 10)) \
	<"$records/keyboard" >"$records/out" 2>"$records/errors" &
launcher=$!
export records launcher
export -f has_reached await step_to bail_out
exec 3>"$records/keyboard"
echo 'echo; be-a-node; exit' >&3
await paused

mapfile -t areas < <(sed -n 's/^telemark: nest area of chip [01]: //p' "$records/errors")
check "the launcher names each chip's nest area" same ${#areas[@]} 2
IFS=: read -r offset length < <(grep -oE '[0-9]+:[0-9]+$' <<<"${areas[0]}")
check 'in the guest, serve and get over loopback give the export' says out '^fetched 262144 bytes'
check "the fetched export is what the RAM file holds at chip 0's place" says out \
	"sum $(tail -c +$((offset + 1)) "$records/ram" | head -c "$length" | md5sum)"

if make_hosts 3>&-; then
	check_from_afar 3>&-
else
	skip 'the counters are read from another host' 'network namespaces cannot be made and joined here'
	for step in held read write; do step_to $step; done
fi
echo >&3
wait $launcher
check 'Linux runs to the end and powers off' same $? 0
check 'the engine model reports no misuse' lacks 'imc-engine: misuse' "$records/errors"
if [[ ${server:-} ]]; then
	# As if QEMU had been killed while the nest was running.
	printf '\1' | dd of="$records/ram" bs=1 seek=$((offset + 0x3fc07)) conv=notrunc status=none
	collect ended "${node[@]}" -- sleep 0.1
	check 'a guest that has ended has no figure' says ended '^chip 0 .*not available.*moved'
fi
check 'the RAM file stays' test -s "$records/ram"
finish

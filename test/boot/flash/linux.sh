# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# Boot Linux with a flash, and judge the tree and the events that it got.

# shellcheck source=test/boot/flash/images.sh
. test/boot/flash/images.sh
# shellcheck source=external/selftest/relay.sh
. external/selftest/relay.sh

report=/ibm,opal/imc
chips=1 has_trace=1
guest_files=(external/selftest/tap.sh external/selftest/guest/* test/boot/flash/guest/* "$build/open-events")

# guest_command PROGRAM...: run those, then hand over the tree and the events.
guest_command() {
	echo "export CHIPS=$chips CORES=1 THREADS=1 HAS_TRACE=$has_trace"
	printf '%s\n' "$@" 'touch events' 'cp /sys/firmware/fdt .' \
		"tar cz fdt events | base64 | sed 's/^/files: /'"
}

# launch COMMAND FLAG...
launch() {
	"$build/telemark" --chips "$chips" --cores 1 --files "${guest_files[*]}" \
		--timeout $((${TEST_TIMEOUT:-900} * 9 / 10)) --console-log "$records/console" \
		--cmd "$@"
}

run_to_the_end() {
	local status=0
	"$@" >"$records/out" 2>"$records/errors" || status=$?
	note <"$records/errors"
	return "$status"
}

# boot_linux 'PROGRAM...' LAUNCHER [ARGUMENT...]: LAUNCHER gets the command first.
boot_linux() {
	local programs
	read -ra programs <<<"$1 check-health"
	check 'Linux runs to the end and powers off' \
		run_to_the_end "$2" "$(guest_command "${programs[@]}")" "${@:3}"
	relay_results <(grep -av '^files: ' "$records/out")
	check "each of the guest's programs finished" same "$finished" ${#programs[@]}
	check 'the engine model reports no misuse' lacks 'imc-engine: misuse' "$records/errors"
	sed -n 's/^files: //p' "$records/out" | base64 -d | tar xz -C "$records"
	check 'dtc decompiles the tree that Linux received' \
		dtc -q -I dtb -O dts -o "$records/fdt.dts" "$records/fdt"
}

# event_programs [counts]: each event opens, and with that word known work is counted too.
event_programs() {
	echo "check-events${1:+ check-instructions check-memory}"
}

# reported NODE PROPERTY...: on one line.
reported() {
	local property
	for property in "${@:2}"; do
		fdtget "$records/fdt" "$report$1" "$property"
	done | paste -sd ' '
}

# A line for each dropped unit: its name less the address, cause and reason.
dropped() {
	local node
	for node in $(fdtget -l "$records/fdt" $report/dropped); do
		reported "/dropped/$node" unit-name cause reason
	done | sed 's/@[0-9a-f]*//' | sort
}

# dropped_are 'CAUSE REASON' UNIT...: and no others.
dropped_are() {
	same "$(dropped)" "$(printf '%s\n' "${@:2}" | sed "s/$/ $1/" | sort)"
}

# The units that Linux has events for, a line each.
published() {
	sed 's/^nest_//; s,_imc/.*,,' "$records/events" | sort -u
}

check_first_chip_is_dead() {
	check "the tree says why the first chip's nest is missing" \
		same "$(reported /chips/chip@0 microcode reason)" \
		'not-started its nest microcode was not alive at boot, so no nest unit lists it'
	check 'nest units list the other chip alone' \
		same "$(grep -E '^\s{3}chip-id = ' "$records/fdt.dts" | sort -u | xargs)" 'chip-id = <0x01>;'
}

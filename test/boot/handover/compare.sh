#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# A payload sees the same under Telemark and skiboot, but for the accepted differences.
set -u
. test/support/helpers.sh

here=test/boot/handover
skiboot=$("$build/setup/fetch" qemu-10.0)/usr/share/qemu/skiboot.lid || exit
export LC_ALL=C

# probe MACHINE FIRMWARE OUTPUT
probe() {
	"$build/telemark" --machine "$1" --bios "$2" --qemu 10.0 --chips 2 --cores 1 --threads 2 \
		--engine 0 --timeout 120 --payload "$build/handover/probe.elf" \
		>"$3" 2>"$work/errors" </dev/null && grep -q '^ok 1 ' "$3" && return
	tail -n 5 "$3" "$work/errors" | note
	return 1
}

# is_silent COMMAND...
is_silent() {
	"$@" >"$work/said" 2>&1
	cut -c 1-200 "$work/said" | note
	[[ ! -s $work/said ]]
}

# values_of PATTERN: the different values of the facts that match, under Telemark.
values_of() {
	sed -En "s/^fact $1 (0x)?0*//p" "$work/ours" | sort -u
}

print_obsolete_patterns() {
	local pattern
	grep -Ev '^(#|\?|$)' "$here/accepted" | while read -r pattern; do
		grep -Eqx -- "$pattern" "$work"/*.differences || echo "$pattern"
	done
}

grep -Ev '^(#|$)' "$here/accepted" | sed 's/^? //' >"$work/patterns"
for machine in powernv9 powernv10; do
	check "$machine: the probe runs on every thread under Telemark" \
		probe $machine "$build/telemark.lid" "$work/ours"
	check "$machine: the probe runs on every thread under skiboot" \
		probe $machine "$skiboot" "$work/theirs"
	awk -f "$here/differences.awk" "$work/ours" "$work/theirs" | sort >"$work/$machine.differences"
	check "$machine: every difference from skiboot is an accepted one" \
		is_silent grep -Evxf "$work/patterns" "$work/$machine.differences"
	check "$machine: no interrupt is pending unless the payload left it" \
		lacks '^fact (boot|started|restarted) pending' "$work/ours"
	check "$machine: ibm,dec-bits is the measured width of both decrementers" \
		same "$(values_of '[a-z]* (large-|h)dec-bits')" "$(values_of '[^ ]* ibm,dec-bits')"
done
check 'every accepted difference from skiboot still exists' is_silent print_obsolete_patterns
finish

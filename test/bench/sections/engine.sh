# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
# shellcheck disable=SC2154 # work comes from ../run
#
# What the engine model costs, beside QEMU with no plugin. The guest prints a
# mark after each phase, and the host reads its clocks as the mark arrives.

# A phase is repeated, to be long beside a mark's delay and the CPU clock's tick.
repeats=16

cat >"$work/phases" <<END
#!/bin/sh
set -e
phase() {
	name=\$1
	shift
	for _ in \$(seq $repeats); do "\$@" >/dev/null; done
	echo "\$name"
	telemark-session flush
}
phase warm-up workload stream read
phase loop workload loop
phase stream workload stream read
END
chmod +x "$work/phases"

# Add the wall clock and QEMU's CPU time, in clock ticks, to each mark.
stamp_marks() {
	local mark stat
	while read -r mark; do
		read -ra stat <"/proc/$(<"$work/pid")/stat"
		echo "$mark $EPOCHREALTIME $((stat[13] + stat[14]))"
	done
}

measure() {
	local engine=1 event=core_imc/CPM_NON_IDLE_INST/ start=$EPOCHREALTIME
	case $1 in
	no-plugin) engine=0 ;;
	nest) event=nest_mcs01_imc/PM_MCS01_128B_RD_DISP_PORT01/ ;;
	esac

	"$BUILD/telemark" --engine $engine --timeout 900 --file "$work/phases" \
		--qemu-arg -pidfile --qemu-arg "$work/pid" --cmd "
		echo boot; telemark-session flush
		workload hold 256 perf stat -a -x, -e $event phases && sleep 1" \
		2>"$work/perf" </dev/null | stamp_marks >"$work/marks" ||
		die "the $1 run failed: $(tail "$work/perf")"
	((!engine)) || grep -q "^[1-9].*$event" "$work/perf" ||
		die "$event counted nothing: $(tail "$work/perf")"

	awk -v wall="$start" -v hertz="$(getconf CLK_TCK)" -v repeats=$repeats '{
		share = $1 == "boot" ? 1 : repeats
		print $1 "-wall", walls[$1] = ($2 - wall) / share
		print $1 "-cpu", cpus[$1] = ($3 - cpu) / hertz / share
		wall = $2
		cpu = $3
	} END {
		print "both-wall", walls["boot"] + walls["loop"]
		print "both-cpu", cpus["boot"] + cpus["loop"]
	}' "$work/marks" | record "$1"
}

# rows LABEL PHASE [LIMIT [AIM]]
rows() {
	row "$1, wall s" "$2-wall" "${@:3}"
	row "$1, CPU s" "$2-cpu" "${@:3}"
}

interleave measure no-plugin core nest

table 'The engine model: cores counting, nest stopped' core no-plugin
rows 'Boot' boot 1.3
rows 'Loop of 2^28' loop 1.3
rows 'Boot and loop' both 1.3
rows 'Reading 256 MiB' stream 1.3

table 'The engine model: nest running' nest no-plugin
rows 'Loop of 2^28' loop
rows 'Reading 256 MiB' stream 3.2 2.5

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
phase flops multiply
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

# The last model that had no events for flops and for local and remote memory.
earlier=f079aba

# A launcher loads the plugin that lies beside it.
build_earlier() {
	mkdir "$work/earlier" "$work/source"
	git archive $earlier external/engine | tar x -C "$work/source" || return
	ln -s "$(realpath "$BUILD")"/* "$work/earlier"
	rm "$work"/earlier/{telemark,imc-engine.so}
	cp "$BUILD/telemark" "$work/earlier"
	# shellcheck disable=SC2046 # several flags
	cc -O2 -D_GNU_SOURCE -fPIC -fvisibility=hidden -shared -pthread -iquote "$work/source" \
		"$work"/source/external/engine/{,qemu/}*.c $(pkg-config --cflags --libs glib-2.0) -lfdt \
		-o "$work/earlier/imc-engine.so"
}

measure() {
	local engine=1 event=core_imc/CPM_NON_IDLE_INST/ folder=$BUILD start=$EPOCHREALTIME
	[[ $1 != *-before ]] || folder=$work/earlier
	case $1 in
	no-plugin) engine=0 ;;
	nest*) event=nest_mcs01_imc/PM_MCS01_128B_RD_DISP_PORT01/ ;;
	esac

	"$folder/telemark" --engine $engine --timeout 900 --file "$work/phases" \
		--file "$BUILD/bench/multiply" \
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

before=()
! build_earlier || before=(core-before nest-before)
interleave measure no-plugin core nest "${before[@]}"

table 'The engine model: cores counting, nest stopped' core no-plugin
rows 'Boot' boot 1.3
rows 'Loop of 2^28' loop 1.3
rows 'Boot and loop' both 1.3
rows 'Reading 256 MiB' stream 1.3

table 'The engine model: nest running' nest no-plugin
rows 'Loop of 2^28' loop
rows 'Reading 256 MiB' stream 2.3 2.0

((${#before[@]})) || echo "bench: the cost of the newer events needs commit $earlier of the repository" >&2
for side in "${before[@]}"; do
	table "Flops and memory events, unused, beside a ${side%-before} event" "${side%-before}" "$side"
	row 'Boot, CPU s' boot-cpu 1.03
	row 'Loop of 2^28, CPU s' loop-cpu 1.03
	row 'Reading 256 MiB, CPU s' stream-cpu 1.03
	row '2^22 multiply-adds, CPU s' flops-cpu 1.03
done

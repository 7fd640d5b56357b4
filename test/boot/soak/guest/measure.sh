# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=dash
#
# One way to count with each kind of IMC counter. Each run has a single core
# event: Linux loses a reference if a core goes offline under two, and another
# if core, thread and trace events are ever open together.

# shellcheck source=external/selftest/guest/checks.sh
. /bin/checks.sh
# shellcheck source=external/guest/root/etc/telemark/events.sh
. /etc/telemark/events.sh

# count_KIND CPU COMMAND...: print a count of what COMMAND does on that CPU.
count_core() {
	local first=$(($1 - $1 % THREADS))
	shift
	perf stat -x , -o /tmp/counts --cpu "$first" -e $core_event "$@" &&
		awk -F , '/_imc/ { print $1 }' /tmp/counts
}

count_thread() {
	shift
	perf stat -x , -o /tmp/counts -e thread_imc/CPM_NON_IDLE_INST/ "$@" &&
		awk -F , '/_imc/ { print $1 }' /tmp/counts
}

count_nest() {
	local first=$(($1 - $1 % (CORES * THREADS)))
	shift
	memory_traffic "$@" | awk -v cpu=$first '$1 == cpu { print $2 + $3 }'
}

count_trace() {
	shift
	perf record --quiet --no-buildid --no-bpf-event --synth no --count 1 \
		-o /tmp/trace.data -e trace_imc/trace_cycles/ "$@" &&
		perf report -i /tmp/trace.data --stats |
		awk '$1 == "SAMPLE" { print $3; exit }'
}

# counts KIND CPU COMMAND...: the command succeeds, and the count is above 0.
counts() {
	local kind="$1" count
	shift
	count=$("count_$kind" "$@")
	case $count in
	[1-9]*) return ;;
	esac
	echo "# $kind counted ${count:-nothing} on CPU $1"
	return 1
}

# counts_on KIND CPU
counts_on() {
	local job='loop 4000000'
	# The nest counts in coarse steps, and only what gets past the cache.
	[ "$1" != nest ] || job='hold 8 workload stream write'
	# shellcheck disable=SC2086 # several words
	counts "$1" "$2" taskset -c "$2" workload $job
}

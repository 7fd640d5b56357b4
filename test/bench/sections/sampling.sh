# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash disable=SC2154 # run defines work and die
#
# The system calls of one sample of the cores, as threads, cores and events are added.

# Only the main thread takes samples. Each of its reads of a perf event interrupts a core.
cat >"$work/count-calls" <<'EOF'
mount -t tracefs none /sys/kernel/tracing 2>/dev/null
: >/tmp/samples
imc stat -I 500 --json -e "$1" >/tmp/samples &
until [ -s /tmp/samples ]; do sleep 0.1; done
perf stat -x ' ' -o /tmp/counts -e raw_syscalls:sys_enter,syscalls:sys_enter_read -t $! -- sh -c '
	first=$(wc -l </tmp/samples)
	until [ "$(wc -l </tmp/samples)" -ge $((first + 20)) ]; do sleep 0.1; done' || exit
kill $!
awk '/sys_enter / { print "calls", $1 / 20 } /sys_enter_read/ { print "reads", $1 / 20 }' /tmp/counts
EOF

# count_calls CORESxTHREADS[-all]
count_calls() {
	local shape=${1%-all} events=core_imc/CPM_NON_IDLE_INST/
	[[ $1 != *-all ]] || events='core_imc/*INST/'
	"$BUILD/telemark" --chips 1 --cores "${shape%x*}" --threads "${shape#*x}" \
		--file "$work/count-calls" --cmd "sh /bin/count-calls '$events'" >"$work/calls" ||
		die "cannot count the calls on $shape"
	record "$1" <"$work/calls"
}

interleave count_calls 2x1 2x4 2x1-all 4x1

table 'A sample of 2 cores with 4 threads each, beside 1 thread each' 2x4 2x1
row 'System calls' calls 1.1

table "A sample of all the cores' instruction events, beside one event" 2x1-all 2x1
row 'Reads' reads 1.1

table 'A sample of 4 cores, beside 2' 4x1 2x1
row 'System calls' calls 2
row 'Reads' reads 2

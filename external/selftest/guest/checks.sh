# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=dash
#
# What the guest's checks share. Each check-* prints TAP, and learns what the
# machine should be from CHIPS, CORES (per chip) and THREADS (per core).

# shellcheck source=external/selftest/tap.sh
. /bin/tap.sh

# It is Linux that is on trial, so nothing may stand between it and perf.
export PERF_UNGUARDED=1

cpus=/sys/devices/system/cpu
cpu_count=$((${CHIPS:?} * ${CORES:?} * ${THREADS:?}))
core_event=core_imc/CPM_NON_IDLE_INST/

# holds FILE TEXT
holds() {
	same "$(cat "$1")" "$2"
}

# range FIRST COUNT: as sysfs lists CPUs and nodes.
range() {
	if [ "$2" = 1 ]; then echo "$1"; else echo "$1-$(($1 + $2 - 1))"; fi
}

all_cpus_are_online() {
	holds $cpus/online "$(range 0 $cpu_count)"
}

# perf_reads LINES EVENT [OPTION...]: perf gives that many counts, all numbers.
perf_reads() {
	local lines="$1" event="$2"
	shift 2
	perf stat -x , -o /tmp/counts -e "$event" "$@" true &&
		same "$(grep -cE "^(CPU[0-9]+,)?[0-9]+,,$event," /tmp/counts)" "$lines" && return
	note </tmp/counts
	return 1
}

perf_reads_every_core() {
	perf_reads $((CHIPS * CORES)) $core_event --all-cpus --no-aggr
}

# Leave a core event open on every core, until close_core_event.
open_core_event() {
	rm -f /tmp/holder
	perf stat --all-cpus -e $core_event \
		sh -c 'echo $$ >/tmp/holder; exec sleep 100000' >/tmp/holder.log 2>&1 &
	holding_perf=$!
	eventually test -s /tmp/holder
}

close_core_event() {
	kill "$(cat /tmp/holder)" || return
	wait "$holding_perf"
	grep -qE "^ *[0-9]+ +$core_event" /tmp/holder.log
}

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The guest's perf gives a true figure, or none and the reason: perf.sh [whole [FLAG...]]
set -u
# shellcheck source=test/tools/imc/records.sh
. test/tools/imc/records.sh

flags=(--chips 1 --file test/tools/imc/guest/try-perf --file "$build/test/tools/imc/phases"
	--file "$build/test/tools/imc/urgent" "${@:2}")

count_in() {
	awk -F , '/_imc/ { print $1; exit }' "$records/$1"
}

has_the_loop() {
	says "$1" '^6[678][0-9]{6},'
}

# has_no_count RECORD REASON
has_no_count() {
	same "$(count_in "$1")" '<not counted>' && says "$1.errors" "^perf: .* not available: .*$2"
}

boot 'try-perf mixed hotplug nest' "${flags[@]}"
check 'a core event beside a thread event is refused, with the reason' \
	says outer.errors '^perf: .*thread_imc or trace_imc was in use'
check 'and its core counts afterwards' has_the_loop core
check 'so does a task' has_the_loop thread
check 'a core that was offline meanwhile has no count' has_no_count blinked offline
check 'and locks out no thread event' says after-blink '^[1-9][0-9]*,'
check "a nest counts on while another CPU leaves" says other-cpu '^[0-9]'
check 'it has no count if Linux moved its events meanwhile' has_no_count moved offline
check 'nor has it under imc' says imc-moved '^chip 0 .*not available.*went offline'
check 'a running nest has a count' says running '^[0-9]'
check 'a paused one has none, also in a group that another event leads' has_no_count paused microcode
[[ ${1:-} == whole ]] || finish

boot 'try-perf refusals intervals two_perfs highest_priority profiles spoiled' "${flags[@]}"
check 'a nest is not added up over two CPUs of its chip' says twice '^<not supported>,,nest'
check 'and the reason is given' says twice.errors '^perf: .*share its counter'
check 'their two cores are' says twice '^[0-9]+,,core_imc'
check 'with -A, the second CPU shows the nest too' says each '^CPU1,[0-9]+,'
check '-A is found after a long option and its value' says each-later '^CPU1,[0-9]+,'
check '-A does not let --per-socket add the nest up' says each-socket '<not supported>,,nest'
check 'nor a later "perf stat report"' says each-saved '<not supported>,,nest'
check "the command's own -A is not taken for perf's" says not-each '^<not supported>,,nest'
check "an event that QEMU's processor lacks gives no 0" says general '^<not supported>,,branches'
check 'one that it has is counted' says general '^[1-9][0-9]*,,instructions'
check 'a thread event beside a core event is told why it failed' says busy.errors '^perf: .*only one of'
check 'a sound machine has counts in its intervals' says intervals ',[1-9][0-9]*,,core_imc'
check 'in all of them' lacks 'not counted' "$records/intervals"
check 'a second perf that leaves a task does not stop its count' says beside-guarded '^[1-9][0-9]*,'
check 'and nobody complains' same "$(<"$records/beside-guarded.errors")" ''
check 'an unguarded one does, and the first notices' has_no_count beside-unguarded 'counted nothing'
check 'perf stat ends beside a task that never gives up its CPU' says highest-stat '^status 0$'
check 'even on that CPU' says highest-same-cpu '^status 0$'
check 'so does perf record' says highest-record '^status 0$'
check 'and imc record' says highest-imc '^status 0$'
for program in phases other; do
	check "of two programs on one CPU, $program has 37.5% in its first phase" \
		says shared "^ *3[5-9]\.[0-9]+% +$program +$program +\[\.\] first"
	check 'and 12.5% in its second' says shared "^ *1[0-4]\.[0-9]+% +$program +$program +\[\.\] second"
done
check 'call chains are refused, with no panic' says chains.errors '^perf: .*no call chain'
check 'so is a trace of whole CPUs' says everything.errors '^perf: .*wrong programs'
check 'a core whose engine stands still has no count' has_no_count silent-core 'stood still'
check 'nor has a task that ran there' has_no_count silent-thread 'counted nothing'
check 'the other core has' has_the_loop other-core
check "PERF_UNGUARDED=1 shows Linux's 0" same "$(count_in unguarded)" 0

boot 'try-perf threads no_hotplug' "${flags[@]}" --threads 2
check '-A does not let "percore" add a core up twice' says each-core '<not supported>,,core_imc'
check 'a core keeps its count when its other thread goes offline' says one-left '^[0-9]+,'
check "it has none when the event's own CPU goes offline" has_no_count none-left offline
check 'and locks out no thread event' says after-threads '^[1-9][0-9]*,'
check 'a kernel without hotplug counts' says no-hotplug '^[0-9]+,'

boot 'taskset -c 0 try-perf no_start' "${flags[@]}" --engine-options fail-scom=0:1:start
check 'a task that ran where the engine could not start has no count' has_no_count no-start 'could not start'

boot 'try-perf stream' "${flags[@]}" --engine-options posting=real:8
read -r _ bytes _ <"$records/traffic"
check 'a nest that posts slowly, and first with stale counts, gives 64 MiB within 15%' \
	test $((${bytes:-0} >> 20 >= 55 && ${bytes:-0} >> 20 <= 73)) = 1

boot 'try-perf no_model' "${flags[@]}" --engine 0
check 'without the model, a core has no count' has_no_count core 'no model'
check 'nor has a task' has_no_count thread 'no model'
finish

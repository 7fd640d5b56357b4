#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# imc record loses no samples while the host starves QEMU's main thread, which raises the timer's
# interrupts: late-timer.sh [FLAG...]
. test/support/helpers.sh

flags=("$@")
one_cpu=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)

# start_profiles COUNT: sets $launcher and $main_thread.
start_profiles() {
	: >"$work/out"
	taskset -c "$one_cpu" "$telemark" --cores 1 --timeout 900 --file "$build/test/tools/imc/phases" \
		"${flags[@]}" --cmd "echo booted; for _ in \$(seq $1); do imc record phases 1 4; done" \
		>"$work/out" 2>"$work/err" &
	launcher=$!
	eventually grep -q booted "$work/out"
	main_thread=$(pgrep -P $launcher qemu)
}

# profiles_are_whole COUNT: each has at least 95% of the 32,000 samples of its quarter second.
profiles_are_whole() {
	wait "$launcher"
	local status=$?
	note <"$work/err"
	same "$status" 0 && same "$(awk '/^imc: wrote/ && $3 > 30400' "$work/err" | wc -l)" "$1"
}

start_profiles 6
check "QEMU's main thread gets only the time that its CPU's thread leaves" \
	chrt --idle --pid 0 "$main_thread"
check 'the profiles are whole' profiles_are_whole 6

start_profiles 4
"$build/test/tools/imc/stall-thread" "$main_thread" 4500 700
status=$?
if [ $status = 77 ]; then
	wait "$launcher"
	skip 'the main thread stands still for seconds' 'this host forbids ptrace'
	finish
fi
check 'the main thread stands still for seconds' same $status 0
check 'the profiles are still whole' profiles_are_whole 4
finish

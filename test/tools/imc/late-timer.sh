#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# imc record loses no samples while the host starves QEMU's main thread, which raises the timer's
# interrupts: late-timer.sh [FLAG...]
. test/support/helpers.sh

one_cpu=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
taskset -c "$one_cpu" "$telemark" --cores 1 --timeout 900 --file "$build/test/tools/imc/phases" "$@" \
	--cmd 'echo booted; for _ in 1 2 3 4 5 6; do imc record phases 1 4; done' >"$work/out" 2>"$work/err" &
launcher=$!
eventually grep -q booted "$work/out"
check "QEMU's main thread gets only the time that its CPU's thread leaves" \
	chrt --idle --pid 0 "$(pgrep -P $launcher qemu)"
wait $launcher
check 'the run ends well' same $? 0
note <"$work/err"
# shellcheck disable=SC2016 # awk's
check 'each profile has at least 95% of the 32,000 samples of its quarter second' \
	awk '/^imc: wrote/ { whole += $3 > 30400 } END { exit whole != 6 }' "$work/err"
finish

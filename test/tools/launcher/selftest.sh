#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# "telemark selftest" refuses senseless flags, and fails a broken kernel with
# the cause. test/boot/linux/boot.sh sees it pass.
. test/support/helpers.sh

refuses() {
	capture "$telemark" selftest "${@:2}"
	ended 125 "$1" && [[ ! -s $work/out ]]
}

# failed_with REGEX...: in the output, which ends with its only plan.
failed_with() {
	local pattern
	same "$status" 1 || return
	same "$(sed -n '/^1\.\./,$p' "$work/out")" "1..$(grep -cE '^(not )?ok ' "$work/out")" || return
	for pattern; do
		grep -qE -- "$pattern" "$work/out" && continue
		note <"$work/out"
		return 1
	done
}

for flag in --cmd=true --payload=none --shell --kexec --gdb --dry-run; do
	check "refuses $flag" refuses "cannot be used with ${flag%=*}" "$flag"
done
check 'refuses no engine' refuses 'with --engine 0' --engine 0
check 'refuses QEMU 7.2' refuses 'needs QEMU 10.0' --qemu 7.2
check 'refuses a single core' refuses 'two cores or more' --chips 1 --cores 1
check 'refuses one log for two boots' refuses 'a --machine' --console-log "$work/log"
check 'refuses a missing kernel' refuses 'neither 6.1' --kernel "$work/absent"
check 'refuses a kernel without its flag' refuses 'goes in --kernel' vmlinux

capture "$telemark" selftest --machine powernv10 --chips 1 \
	--append initcall_blacklist=opal_imc_driver_init
check 'a kernel with no IMC driver fails, with the options to look at' \
	failed_with '^not ok .*the core PMU' '^not ok .*the nest PMUs' '^# hint: .*CONFIG_PERF_EVENTS'

capture "$telemark" selftest --timeout 1 --qemu-arg=-S
check 'a hang fails on both machines, with the cause' \
	failed_with '^not ok .*powernv9: the kernel runs' '^not ok .*powernv10: the kernel runs' \
	'^# telemark: timed out' 'CONFIG_HVC_OPAL'
finish

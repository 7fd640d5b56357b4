#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# "telemark selftest" refuses senseless flags, and fails a broken kernel with
# the cause. test/boot/linux/boot.sh sees it pass.
. test/support/helpers.sh

selftest=("$telemark" selftest)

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

check 'selftest refuses QEMU 7.2' \
	refuses 125 'needs QEMU 10.0' "${selftest[@]}" --qemu 7.2
check 'selftest refuses a missing kernel' \
	refuses 125 'neither 6.1' "${selftest[@]}" --kernel "$work/absent"
check "selftest refuses a scenario with the name of one of its own" \
	refuses 125 'rename your scenario' "${selftest[@]}" --scenario external/selftest/guest/check-health

scenarios=()
# scenario NAME LINE...
scenario() {
	printf '%s\n' "${@:2}" >"$work/$1"
	scenarios+=(--file "$work/$1")
}
scenario good '#!/bin/sh' 'echo ok; echo "not ok # TODO why"; echo 1..2'
scenario bad-status '#!/bin/sh' 'echo "not ok # TODO why"; echo 1..1; exit 3'
scenario bad-bail '#!/bin/sh' 'echo "Bail out! why"'
scenario bad-plan '#!/bin/sh' 'echo ok'
scenario bad-shell '#!/bin/absent' 'true'
# shellcheck disable=SC2016 # the guest expands these
capture "$telemark" --engine 0 "${scenarios[@]}" --file external/selftest/tap.sh \
	--file external/selftest/guest/run-scenario \
	--cmd 'for name in good bad-status bad-bail bad-plan bad-shell; do run-scenario $name >&2; echo $?; done'
check "a developer's scenario fails in each way that it can" same "$(xargs <"$work/out")" '0 1 1 1 1'

capture "$telemark" selftest --machine powernv10 --chips 1 \
	--append initcall_blacklist=opal_imc_driver_init
check 'a kernel with no IMC driver fails, with the options to look at' \
	failed_with '^not ok .*the core PMU' '^not ok .*the nest PMUs' '^# hint: .*CONFIG_PERF_EVENTS'

capture "$telemark" selftest --timeout 1 --qemu-arg=-S
check 'a hang fails on both machines, with the cause' \
	failed_with '^not ok .*powernv9: the kernel runs' '^not ok .*powernv10: the kernel runs' \
	'^# telemark: timed out' 'CONFIG_HVC_OPAL'
finish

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
check 'selftest refuses an unknown name, and lists the known' \
	refuses_in_one_line 125 "'imcc' names no scenario.* check-imc .* tally.awk$" "${selftest[@]}" \
	--only imc --only imcc --scenario test/support/tally.awk --junit "$work/xml"
check 'with --faults, the names are those of the faults' \
	refuses 125 'are: probe hotplug start' "${selftest[@]}" --faults --only check-imc
check 'a fault without --faults gets a hint' refuses 125 'needs --faults' "${selftest[@]}" --only start
check 'so does a scenario that would only be skipped' \
	refuses 125 'needs --deep-stop' "${selftest[@]}" --only deep-stop
check 'a refused selftest writes no report' test ! -e "$work/xml"
check 'selftest refuses a report that it cannot write' \
	refuses 125 'cannot write .*No such file' "${selftest[@]}" --junit "$work/absent/xml"
check 'selftest refuses a report in the place of its output' \
	refuses 125 'a file of its own' "${selftest[@]}" --junit /dev/stdout

# reported XPATH VALUE
reported() {
	same "$(xmllint --xpath "$1" "$work/xml" 2>&1)" "$2"
}

scenarios=()
# scenario NAME LINE...
scenario() {
	printf '%s\n' "${@:2}" >"$work/$1"
	scenarios+=(--scenario "$work/$1" --only "$1")
}
scenario good '#!/bin/sh' 'echo ok; echo "not ok # TODO why"; echo "ok # SKIP how"; echo 1..3; echo WARNING: mine'
scenario bad-status '#!/bin/sh' 'echo "not ok # TODO why"; echo 1..1; exit 3'
scenario bad-bail '#!/bin/sh' 'echo "Bail out! why"'
scenario bad-plan '#!/bin/sh' 'echo ok'
scenario bad-shell '#!/bin/absent' 'true'
scenario "<it's odd>" '#!/bin/sh' 'printf "]]>&\33\357\277\277\377\nok - \"<\1\342\nok - b\nok - b\n1..3\n"'
# These are the taints of an unsigned module from outside the tree, and then of a warning.
scenario module '#!/bin/sh' 'echo 12288 >/proc/sys/kernel/tainted; check-health'
scenario warning '#!/bin/sh' 'echo 512 >/proc/sys/kernel/tainted'
capture env LC_ALL=C.UTF-8 "${selftest[@]}" --machine powernv9 --chips 1 "${scenarios[@]}" \
	--scenario test/support/tally.awk --junit "$work/xml"
check "a scenario's words are no warning of the kernel's" has '^ok .*the console shows no warning' "$work/out"
check 'only what is named runs, between the first scenario and the last' \
	same "$(sed -n 's/^# == //p' "$work/out" | paste -s -d ' ')" \
	"check-kernel good bad-status bad-bail bad-plan bad-shell <it's odd> module warning check-health host"
check "a warning's taint fails, and a scenario that is left out is named" \
	failed_with '^# taints that tell of a fault: W;' '^# --only leaves out your scenario tally.awk'
check "a developer's scenario fails in each way that it can, but not by a module's taint" \
	same "$(xmllint --xpath '//testcase[failure]/@classname' "$work/xml" | cut -d . -f 2 | tr -d '"' | uniq | xargs)" \
	'bad-status bad-bail bad-plan bad-shell check-health'
check 'the report has a test case for each result' \
	reported 'count(//testcase)' "$(grep -acE '^(not )?ok ' "$work/out")"
check 'the report counts failures, and takes known faults as skipped' \
	reported 'concat(//@failures, " ", //@skipped, " ", count(//skipped), " ", count(//error))' '6 3 3 0'
odd='//testcase[contains(@classname, "odd>")]'
check "the report keeps a scenario's odd bytes as text" \
	reported "concat(${odd}[1]/@name, ${odd}[1]/system-out)" '"<\x01\xe2]]>&\x1b\xef\xbf\xbf\xff'
check 'the report tells two results of one name apart' reported "string(${odd}[3]/@name)" 'b (2)'

capture "$telemark" selftest --machine powernv10 --chips 1 \
	--append 'initcall_blacklist=opal_imc_driver_init BUG:'
check "a warning is seen both in the kernel's log and on the console" \
	failed_with '^not ok .*logged no warning' '^not ok .*the console shows no warning'
check 'a kernel with no IMC driver fails, with the options to look at' \
	failed_with '^not ok .*the core PMU' '^not ok .*the nest PMUs' '^# hint: .*CONFIG_PERF_EVENTS'

capture "$telemark" selftest --timeout 1 --qemu-arg=-S --junit "$work/xml"
check 'a hang fails on both machines, with the cause' \
	failed_with '^not ok .*powernv9: the kernel runs' '^not ok .*powernv10: the kernel runs' \
	'^# telemark: timed out' 'CONFIG_HVC_OPAL'
check 'the report has the cause for both' reported 'count(//testsuite[*/failure[contains(., "timed out")]])' 2

# interrupt SIGNAL: a self-test whose machine never starts, and wait until its files are gone.
interrupt() {
	mkdir "$work/tmp" && : >"$work/out"
	TMPDIR=$work/tmp env --default-signal=INT "${selftest[@]}" --machine powernv9 --qemu-arg=-S \
		--junit "$work/xml" >"$work/out" &
	eventually grep -q '^# powernv9' "$work/out"
	kill -s "$1" $!
	wait $!
	status=$?
	eventually rmdir "$work/tmp"
} 2>/dev/null
interrupt INT
check 'Ctrl-C ends the self-test by that signal' same "$status" 130
check 'the report then has an error' reported 'substring(//error/@message, 1, 18)' 'ended by signal 2 '
interrupt KILL
check "SIGKILL leaves no earlier run's report" reported 'contains(//error/@message, "was killed")' true
finish

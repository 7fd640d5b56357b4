#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# telemark selftest --faults, with a developer's scenario as Windows saves it: selftest-faults.sh MACHINE
. test/support/helpers.sh

printf '\357\273\277#!/bin/sh\r\n. /bin/checks.sh\r\ncheck "mine holds" true\r\nfinish\r\n' >"$work/it's mine"
capture "$telemark" selftest --faults --machine "$1" --scenario "$work/it's mine"
check 'the self-test with faults passes' same "$status $(grep '^not ok' "$work/out" | grep -v '# TODO')" '0 '
check 'each fault has its boot, and the kernel stays healthy' \
	same "$(grep -c '^ok .*the kernel is untainted' "$work/out")" 5
check "a developer's scenario runs under each fault" same "$(grep -c '^ok .*: mine holds' "$work/out")" 5
check "Linux's own faults are shown, with their causes" same "$(grep -c '^not ok .* # TODO .' "$work/out")" 2
grep '^not ok' -B 4 "$work/out" | note

capture "$telemark" selftest --faults --machine "$1" --scenario "$work/it's mine" --only start
check '--only chooses one fault' \
	same "$status $(sed -n 's/^# == //p' "$work/out" | xargs)" '0 start check-health host'
finish

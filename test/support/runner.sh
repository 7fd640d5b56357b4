#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# test/run lets no kind of failure through.
. test/support/helpers.sh
unset TEST_SKIPS

# totals SCRIPT EXPECTED: the runner's last line and its status.
totals() {
	printf '#!/bin/bash\n. %s\n%s\n' external/selftest/tap.sh "$1" >"$work/test"
	chmod +x "$work/test"
	BUILD=$work test/run "$work/test" >"$work/out"
	same "$?: $(tail -n 1 "$work/out")" "$2"
}

check 'passes and skips are counted' \
	totals 'check a true; skip b why; finish' '0: 1 passed, 0 failed, 1 skipped'
check 'a false claim fails, whatever its text' \
	totals 'check "a # SKIP" false; finish' '1: 0 passed, 1 failed'
check 'a check with no command fails' totals 'check a; finish' '1: 0 passed, 1 failed'
check 'a missing plan fails' totals 'check a true' '1: 1 passed, 1 failed'
check 'a wrong plan fails' totals 'check a true; echo 1..2' '1: 1 passed, 1 failed'
check 'an empty test fails' totals finish '1: 0 passed, 1 failed'
check 'a bad status fails' totals 'check a true; echo 1..1; exit 3' '1: 1 passed, 1 failed'
check 'a crash fails' totals 'check a true; echo 1..1; kill -KILL $$' '1: 1 passed, 1 failed'
relay='. external/selftest/relay.sh; relay_results'
check "a guest's skip is counted as a skip" \
	totals "$relay <(check a true; skip b why); finish" '0: 1 passed, 0 failed, 1 skipped'
check "a guest's false claim fails, whatever its text" \
	totals "$relay <(check 'a # SKIP' false); finish" '1: 0 passed, 1 failed'
TEST_TIMEOUT=1 check 'a hang fails' totals 'sleep 1000' '1: 0 passed, 1 failed'

printf '%s\n' '# A comment.' '' 'SKIP one core$' 'no catalog' >"$work/skips"
TEST_SKIPS=$work/skips check 'a listed skip is allowed' \
	totals 'check a true; skip b "one core"; finish' '0: 1 passed, 0 failed, 1 skipped'
TEST_SKIPS=$work/skips check 'any other skip fails' \
	totals 'skip a "one core"; skip b "no namespace"; finish' '1: 0 passed, 1 failed, 1 skipped'
TEST_SKIPS=$work/skips check "cmocka's skip is judged by the comment before it, and no other" \
	totals 'printf "%s\n" 1..2 "# no catalog" "not ok 1 # SKIP a" "not ok 2 # SKIP b"' \
	'1: 0 passed, 1 failed, 1 skipped'

# pauses IDLE: how often each of two hopeless waits pauses, on a machine that is idle or not.
pauses() (
	idle=$1
	sleep() { count=$((count + 1)); }
	tap_machine_is_idle() { $idle; }
	for _ in 1 2; do
		count=0
		eventually false 2>/dev/null || echo $count
	done | xargs
)
check 'a wait gives a busy machine five minutes, but only once' same "$(pauses false)" '2999 49'
check 'a wait gives an idle machine half a minute' same "$(pauses true)" '299 49'
finish

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=sh
#
# TAP for shell tests, on the host and in the guest.

tap_count=0
tap_failures=0
tap_most_tries=3000

# tap_result 'ok'|'not ok' CLAIM [DIRECTIVE]
tap_result() {
	tap_count=$((tap_count + 1))
	case $1:${3:-} in
	ok:* | *:TODO*) ;;
	*) tap_failures=$((tap_failures + 1)) ;;
	esac
	# A bare "#" would start a directive.
	case $2 in
	*'#'*) set -- "$1" "$(printf %s "$2" | sed 's/#/\\#/g')" "${3:-}" ;;
	esac
	printf '%s %d - %s%s\n' "$1" "$tap_count" "$2" "${3:+ # $3}"
}

# check CLAIM COMMAND...: the claim holds if the command succeeds.
check() {
	if tap_run "$@"; then
		tap_result ok "$1"
	else
		tap_result 'not ok' "$1"
	fi
}

tap_run() {
	shift
	[ $# -gt 0 ] && "$@"
}

# known_fault CAUSE CLAIM COMMAND...: a check that is known to fail, through a fault that is not ours.
known_fault() {
	tap_cause=$1
	shift
	if tap_run "$@"; then
		tap_result ok "$1"
	else
		tap_result 'not ok' "$1" "TODO $tap_cause"
	fi
}

# skip CLAIM WHY
skip() {
	tap_result ok "$1" "SKIP $2"
}

# Print the plan and exit. A test that stops short of this has failed.
finish() {
	echo "1..$tap_count"
	exit $((tap_failures > 0))
}

# bail_out WHY: give up on the whole test.
bail_out() {
	echo "Bail out! $1"
	exit 2
}

# Copy standard input as comments.
note() {
	sed 's/^/# /'
}

# The rest are commands for check, which say what they saw if they fail.

# same ACTUAL EXPECTED
same() {
	[ "$1" = "$2" ] && return
	printf 'expected: %s\n     got: %s\n' "$2" "$1" | note
	return 1
}

# eventually COMMAND...: try until it succeeds. A busy machine may only be slow, so it gets five
# minutes. Half a minute with nothing else to run is enough. Once a wait has run out, the test is
# lost, and later waits get five seconds.
eventually() {
	tap_tries=$tap_most_tries tap_idle_tries=300
	until "$@"; do
		! tap_machine_is_idle || tap_idle_tries=$((tap_idle_tries - 1))
		if [ $((tap_tries -= 1)) = 0 ] || [ $tap_idle_tries = 0 ]; then
			tap_most_tries=50
			echo "gave up waiting for: $*" | note >&2
			return 1
		fi
		sleep 0.1
	done
}

# The one runnable task is the reader.
tap_machine_is_idle() {
	read -r _ _ _ tap_tasks _ 2>/dev/null </proc/loadavg && [ "${tap_tasks%/*}" = 1 ]
}

# has PATTERN FILE: a line of the file matches.
has() {
	grep -aqE -- "$1" "$2" && return
	tail -n 20 "$2" | cat -v | note
	return 1
}

# lacks PATTERN FILE: the file exists, and no line of it matches.
lacks() {
	grep -aqE -- "$1" "$2"
	[ $? = 1 ] && return
	grep -aE -- "$1" "$2" | head -n 20 | note
	return 1
}

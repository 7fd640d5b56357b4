# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# What the shell tests on the host share. tap.sh has the helpers that a guest can use too.

. external/selftest/tap.sh

build=${BUILD:-build}
# shellcheck disable=SC2034 # for the tests
telemark=$build/telemark

clean_up() {
	jobs -p | xargs -r kill
	wait
	rm -rf "$work"
} 2>/dev/null

work=$(mktemp -d) || exit
trap clean_up EXIT

# Run a command, keeping its status in $status and its output in $work.
capture() {
	status=0
	"$@" >"$work/out" 2>"$work/err" </dev/null || status=$?
}

# ended STATUS TEXT: the captured command did, with TEXT on standard error.
ended() {
	[[ $status == "$1" ]] && grep -qF -- "$2" "$work/err" && return
	echo "# status $status"
	tail "$work/err" | note
	return 1
}

# refuses STATUS REGEX COMMAND...: it exits so, gives that reason, and prints no result.
refuses() {
	capture "${@:3}"
	has "$2" "$work/err" && same "$status" "$1" && same "$(head -c 500 "$work/out")" ''
}

# The same, where the reason must be a single line.
refuses_in_one_line() {
	refuses "$@" && same "$(wc -l <"$work/err")" 1
}

# is_gone PID
is_gone() {
	[[ $(ps -o state= -p "$1") != [^Z] ]]
}

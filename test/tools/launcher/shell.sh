#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# --shell, driven through a terminal.
# shellcheck disable=SC2016 # other shells expand these
. test/support/helpers.sh

shows() {
	eventually grep -aqs -- "$1" "$work/screen"
}

# The answers are sums, so that the echo of what was typed cannot match.
type_session() {
	shows 'telemark:/tmp#' || return
	printf '%s\r' 'sh -c "echo sleeping $((1 + 1)); exec sleep 1000"'
	shows 'sleeping 2' || return
	printf '\003'
	eventually awk '/telemark:\/tmp#/ { n++ } END { exit n < 2 }' "$work/screen" || return
	printf '%s\r' 'echo "status $?"; perf --version'
	shows 'perf version' || return
	stty -F "$(<"$work/terminal")" rows 31 cols 111
	printf '%s\r' 'until [ "$(stty size)" = "31 111" ]; do sleep 1; done; echo resized $((1 + 2)); exit'
	shows 'launcher ended'
}

type_session | SHELL=/bin/sh LAUNCHER=$telemark WORK=$work script -qc '
	tty >"$WORK/terminal"
	before=$(stty -g)
	"$LAUNCHER" --shell --timeout 300
	status=$?
	[ "$(stty -g)" != "$before" ] || echo terminal restored
	echo "launcher ended $status"' /dev/null >"$work/screen"

check "Ctrl-C interrupts the guest's job" grep -aq 'status 130' "$work/screen"
check 'perf is there' grep -aq 'perf version' "$work/screen"
check 'a resize reaches the guest' grep -aq 'resized 3' "$work/screen"
check 'exit powers off' grep -aq 'launcher ended 0' "$work/screen"
check 'the terminal is as it was' grep -aq 'terminal restored' "$work/screen"

# The second line arrives during the reboot, and is not the launcher's answer to the new guest.
# shellcheck disable=SC2094 # the input waits for the output
{ echo 'reboot' && eventually grep -aqs 'Restarting system' "$work/piped" && echo 'typed ahead'; } |
	"$telemark" --shell >"$work/piped"
check 'a script that reboots ends with the second shell' \
	same "$? $(grep -ac 'Ctrl-] ends the run' "$work/piped")" '0 2'
check "which gets nothing of the launcher's as a command" lacks 'sh: .*not found' "$work/piped"
finish

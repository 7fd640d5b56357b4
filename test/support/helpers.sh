# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# What the launcher's tests share.

. external/selftest/tap.sh

# shellcheck disable=SC2034 # for the tests
telemark=${BUILD:-build}/telemark
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Run a command, keeping its status in $status and its output in $work.
capture() {
	status=0
	"$@" >"$work/out" 2>"$work/err" </dev/null || status=$?
}

# ended STATUS TEXT: the captured command did, with TEXT on standard error.
ended() {
	[[ $status == "$1" ]] && grep -qF -- "$2" "$work/err" && return
	echo "# status $status"
	tail "$work/err" | sed 's/^/# /'
	return 1
}

# Wait up to five minutes for a command to succeed.
eventually() {
	local deadline=$((SECONDS + 300))
	until "$@"; do
		((SECONDS < deadline)) || return
		sleep 0.1
	done
}

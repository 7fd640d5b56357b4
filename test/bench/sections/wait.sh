# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash disable=SC2154 # run defines work and die
#
# The wait for a result from a resumed guest, beside a booted one.

time_command() {
	local flags=() TIMEFORMAT='%R %U %S'
	[[ $1 == resumed ]] || flags=(--cold)
	{ time "$BUILD/telemark" "${flags[@]}" --cmd "$3" >"$work/log" 2>&1; } 2>"$work/time" ||
		die "'$3' failed: $(tail "$work/log")"
	awk -v name="$2" '{ print name, $1; print name "-cpu", $2 + $3 }' "$work/time" | record "$1"
}

time_commands() {
	time_command "$1" true true
	time_command "$1" stat 'imc stat -- true'
}

time_command resumed true true && forget # it may have to save the guest
interleave time_commands resumed cold
table 'telemark --cmd: seconds' resumed cold
row 'true' true 1/4 1/8
row 'true, CPU time' true-cpu
row 'imc stat -- true' stat

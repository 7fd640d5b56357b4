# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# Take over the TAP that a guest's programs printed, and know a bad console.

# shellcheck disable=SC2034
kernel_warnings='WARNING:|Oops|BUG:|Call Trace'
# shellcheck disable=SC2034
console_warnings=$kernel_warnings'|[Ff]ailed to (stop|start|init).*(imc|counters)'

# relay_result 'ok'|'not ok' TEXT: the text is escaped already, and may end in a directive.
relay_result() {
	local claim=${2%% # *} directive=
	[[ $claim == "$2" ]] || directive=${2#* # }
	tap_result "$1" "${claim//\\#/#}" "$directive"
}

# relay_results FILE [ENDING...]: make the results our own, and count the
# programs that finished in $finished. An ENDING is what led to a later boot.
# $relay_prefix, if set, goes before each claim of the first boot.
# A line "# == NAME" starts a scenario, and the last such name stays in $relay_scenario.
# shellcheck disable=SC2034
relay_results() {
	# In UTF-8, half a character would swallow the end of its line.
	local LC_ALL=C line prefix=${relay_prefix:-} results=0
	finished=0 relay_scenario=
	while IFS= read -r line; do
		case $line in
		'ok '* | 'not ok '*)
			relay_result "${line%% [0-9]*}" "$prefix${line#* - }"
			((++results))
			;;
		"1..$results") ((++finished, results = 0)) ;;
		'# boot '[2-9]) prefix="after ${*:${line##* }:1}: " ;;
		'# == '*) relay_scenario=${line#'# == '} && echo "$line" ;;
		*) echo "# ${line#'# '}" ;;
		esac
	done <"$1"
}

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# Take over the TAP that a guest's programs printed.

# relay_results FILE [ENDING...]: make the results our own, and count the
# programs that finished in $finished. An ENDING is what led to a later boot.
relay_results() {
	local line prefix='' results=0
	finished=0
	while IFS= read -r line; do
		case $line in
		'ok '* | 'not ok '*)
			tap_result "${line%% [0-9]*}" "$prefix${line#* - }"
			((++results))
			;;
		"1..$results") ((++finished, results = 0)) ;;
		'# boot '[2-9]) prefix="after ${*:${line##* }:1}: " ;;
		*) echo "# ${line#'# '}" ;;
		esac
	done <"$1"
}

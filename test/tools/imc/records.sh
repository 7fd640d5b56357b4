# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
# shellcheck disable=SC2016 # the $names in quotes are jq's
#
# Boot Linux, have guest/record-imc run imc there, and judge what it kept.

. test/support/helpers.sh

records=$build/test-logs/imc/$(IFS=, && echo "$(basename "$0" .sh)${*:+,$*}")
rm -rf "$records"
mkdir -p "$records"
echo "# the outputs and logs are in $records"

# boot COMMAND FLAG...: on two chips of two cores.
boot() {
	"$build/telemark" --chips 2 --cores 2 --file test/tools/imc/guest/record-imc \
		--file external/selftest/tap.sh \
		--timeout $((${TEST_TIMEOUT:-900} * 9 / 10)) --console-watch "$records/console" \
		--cmd "$@" >"$records/out" 2>"$records/errors"
	check 'Linux runs to the end and powers off' same $? 0
	note <"$records/errors"
	check 'the engine model reports no misuse' lacks 'imc-engine: misuse' "$records/errors"
	sed -n 's/^files: //p' "$records/out" | base64 -d | tar xz -C "$records" ||
		bail_out 'the guest handed over no records'
}

# pack ARGUMENT...: make $records/flash.
pack() {
	"$build/imc-catalog" pack --flash --output "$records/flash" "$@" >"$records/pack" 2>&1 ||
		bail_out "cannot pack: $(<"$records/pack")"
}

show() {
	head -n 20 "$records/$1"{,.errors} | cat -v | note
	return 1
}

# json_holds RECORD FILTER: the record is JSON, and jq finds the filter true of it.
json_holds() {
	jq -en "def within(\$true; \$share): . != null and ((. - \$true) | fabs) <= \$true * \$share;
		def missing(\$cause): [.missing[] | select(.cause == \$cause)];
		[inputs] as \$all | \$all[0] | $2" "$records/$1" >/dev/null || show "$1"
}

# says RECORD REGEX
says() {
	grep -qE -- "$2" "$records/$1" || show "$1"
}

# was_refused RECORD STATUS REGEX: with one line of explanation, and no output.
was_refused() {
	same "$(<"$records/$1.status") $(wc -l <"$records/$1.errors") $(wc -c <"$records/$1")" "$2 1 0" &&
		says "$1.errors" "$3"
}

check_instructions() {
	check "stat counts a loop's user instructions within 5%, on its core" \
		json_holds loop '.cores[3].user_instructions.value | within(134217728; 0.05)'
	check "stat counts under 5% of a loop's instructions on the three other cores" \
		json_holds loop '[.cores[:3][].user_instructions.value + 0] | add < 134217728 * 0.05'
	check 'user and kernel instructions add up to all instructions' \
		json_holds loop '.cores[3] | .instructions.value as $total |
			.user_instructions.value + .kernel_instructions.value | within($total; 0.05)'
}

promtool_accepts() {
	[[ -s $records/$1 ]] && "$prometheus/promtool" check metrics <"$records/$1" >&2
}

fetch_prometheus() {
	prometheus=$(external/setup/fetch prometheus) || bail_out 'cannot fetch Prometheus'
}

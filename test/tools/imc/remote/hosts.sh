# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# A node, on the near host, and a collector, on the far one.

. test/tools/imc/records.sh
. test/support/network.sh

trap 'clean_up; rm -f "$records/ram"' EXIT

has_lines() {
	(($(wc -l <"$records/$1") >= $2))
}

# serve REGION...: sets the array stags.
# shellcheck disable=SC2034 # for the tests
serve() {
	: >"$records/served"
	"${on_near[@]}" "$build/imc-rdma" serve --bind $NEAR "$@" \
		>"$records/served" 2>"$records/served.errors" &
	server=$!
	eventually has_lines served $# || bail_out "cannot serve: $(<"$records/served.errors")"
	mapfile -t stags < <(cut -d ' ' -f 1 "$records/served")
}

remote_stat() {
	"${on_far[@]}" "$build/imc" stat --remote $NEAR "$@"
}

# collect RECORD ARGUMENT...
collect() {
	remote_stat "${@:2}" >"$records/$1" 2>"$records/$1.errors"
	echo $? >"$records/$1.status"
}

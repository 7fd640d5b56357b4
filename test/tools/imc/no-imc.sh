#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# imc on the host: mistakes on the command line, and a machine that has no IMC.
set -u
# shellcheck source=test/tools/imc/records.sh
. test/tools/imc/records.sh

run() {
	"$build/test/tools/imc/imc" "$@" >"$records/run" 2>"$records/run.errors"
	echo $? >"$records/run.status"
}

# refuses STATUS REGEX ARGUMENT...
refuses() {
	run "${@:3}"
	fails run "$1" "$2"
}

check 'a command is needed' refuses 2 'give a command'
check 'an unknown command is named, as text' refuses 2 'a\\x1b\\x0ab' $'a\e\nb'
check 'an unknown option is named' refuses 2 "status has no option '--csv'" status --csv
check 'list takes one pattern' refuses 2 "does not take 'b'" list a b
for command in stat list; do
	check "$command takes one format" refuses 2 together "$command" --json --csv
done
for interval in 0 -5 10x nan ''; do
	check "'$interval' is no interval" refuses 2 "'$interval'" stat -I "$interval"
done
check 'metrics replaces only a regular file' refuses 1 'not a regular file' metrics --output "$records"

if [[ -e /proc/device-tree/ibm,opal ]]; then
	skip 'a machine without IMC is explained' 'this one has OPAL'
	finish
fi
for command in stat metrics list; do
	check "$command says that this machine has no IMC" refuses 1 'has no IMC|CONFIG_PERF_EVENTS' "$command"
done
run status --json
check 'status says so too, with advice' holds run \
	'.pmus + .chips + .cores == [] and [.missing[].cause] == ["no-imc"] and (.missing[0].advice | length > 0)'
check 'and succeeds' says run.status '^0$'
finish

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# telemark --ram-file leaves alone what is not its own. Nothing boots.
set -u
# shellcheck source=test/tools/imc/records.sh
. test/tools/imc/records.sh

run_with=("$telemark" --payload none --timeout 5 --ram-file)

echo precious >"$records/notes"
check 'a file that holds something else is refused' \
	refuses_in_one_line 125 'notes. exists' "${run_with[@]}" "$records/notes"
check 'a file that holds something else is kept' same "$(<"$records/notes")" precious
check 'a folder is refused' \
	refuses_in_one_line 125 'not a regular file' "${run_with[@]}" "$records"
check "another run's file is refused" \
	refuses_in_one_line 125 'still running' flock "$records/busy" "${run_with[@]}" "$records/busy"
install -m 644 /dev/null "$records/public"
check 'a file that others can read gets no key' refuses 125 'would hold your key' \
	"$telemark" --cmd true --forward 127.0.0.93:4793:4793/udp --ram-file "$records/public"

"$build/telemark" --payload none --engine 0 --ram-file "$records/a,b" --dry-run >"$records/dry"
check 'without the engine, RAM is still the file' says dry 'share=on.*mem-path=/.*/a,,b'
check 'a dry run makes no file' test ! -e "$records/a,b"
finish

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# telemark --ram-file leaves alone what is not its own. Nothing boots.
set -u
# shellcheck source=test/tools/imc/records.sh
. test/tools/imc/records.sh

# refuses REGEX FILE [WRAPPER...]
refuses() {
	"${@:3}" "$build/telemark" --payload none --timeout 5 --ram-file "$2" \
		>"$records/run" 2>"$records/run.errors"
	echo $? >"$records/run.status"
	fails run 125 "$1"
}

echo precious >"$records/notes"
check 'a file that holds something else is refused' refuses 'notes. exists' "$records/notes"
check 'and kept' same "$(<"$records/notes")" precious
check 'a folder is refused' refuses 'not a regular file' "$records"
check "another run's file is refused" refuses 'still running' "$records/busy" flock "$records/busy"

"$build/telemark" --payload none --engine 0 --ram-file "$records/a,b" --dry-run >"$records/dry"
check 'without the engine, RAM is still the file' says dry 'share=on.*mem-path=/.*/a,,b'
check 'a dry run makes no file' test ! -e "$records/a,b"
finish

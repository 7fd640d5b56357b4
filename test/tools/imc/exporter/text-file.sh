#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The file of "imc metrics --output" lasts as long as its counts are true.
set -u
. test/tools/imc/records.sh
. test/support/network.sh

move_to_near_host "$@" || {
	skip 'the text file goes with its writer' 'this machine lets us make no network namespace'
	finish
}
file=$work/folder/imc.prom
metrics=("$build/imc" metrics --remote 127.0.0.2 --output "$file")
mkdir "$work/folder"
"$build/test/tools/imc/made-up-node" 127.0.0.2 node 1 2 >"$work/ready" &
eventually test -s "$work/ready"

start_writer() {
	setsid "${metrics[@]}" -I 100 &
	writer=$!
	eventually grep -qs '^imc_instructions_total' "$file" || bail_out 'no file is written'
}

start_writer
kill $writer
wait $writer
check 'after SIGTERM the status is 0 and the folder is empty' same "$? $(ls -A "$work/folder")" '0 '

start_writer
sweeper=$(pgrep -P $writer)
kill -KILL -- -$writer
wait $writer 2>/dev/null
check "SIGKILL to the writer's process group removes the file" eventually test ! -e "$file"
check 'and leaves no process' eventually is_gone "$sweeper"

"${metrics[@]}"
check 'a single report stays' has '^imc_up' "$file"
capture "$build/imc" metrics --dscp 1 -I 100 --output "$file"
check 'a writer that cannot start fails' ended 2 'need'
check 'and leaves the file alone' has '^imc_up' "$file"
finish

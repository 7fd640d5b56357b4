#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# A pipe holds a transfer up for a time, in which the server may restart: pauses.sh SECONDS
# [--no-key]. A server forgets a silent peer after 30 s.
# shellcheck disable=SC2094 # files are compared with what is fetched from them
. test/tools/rdma/common.sh

pause=$1
for letter in a b; do head -c 12M /dev/zero | tr '\0' $letter >$letter; done
mkfifo pipe

# Only the client's keeper sends anything while a pipe holds the client up.
is_kept_alive() {
	dump && eventually has_answered $(($(figure acks-sent log) + 3))
}

# The subshell keeps the wait in dump from resetting the wait for this.
has_answered() {
	(dump) && (($(figure acks-sent log) >= $1))
}

# paused_get COMMAND...
paused_get() {
	imc-rdma get 127.0.0.1 "$stag" >pipe 2>error &
	local client=$!
	{ head -c 1M && "$@" >&2 && sleep "$pause" && cat; } <pipe >copy
	wait $client
}

paused_put() {
	imc-rdma put 127.0.0.1 "$stag" - <pipe 2>error &
	local client=$!
	exec 3>pipe
	head -c 6M /dev/zero >&3
	"$@" 3>&- || kill $client
	sleep "$pause"
	head -c 6M /dev/zero >&3
	exec 3>&-
	wait $client
}

serve --writable a
check "a get keeps its connection alive in a pause, and for $pause s more" paused_get is_kept_alive
check 'the get is whole' cmp copy a
paused_get serve --writable b
check 'a get fails if the server restarts in the pause' same $? 1
check 'the get has nothing from the second run' same "$(tr -cd b <copy | wc -c)" 0
check 'the get says why' has 'connection' error

serve --writable a
paused_put serve --writable b
check 'a put fails if the server restarts in the pause' same $? 1
check 'the second run gets nothing' same "$(tr -d b <b | wc -c)" 0
check "a put keeps its connection alive in a pause, and for $pause s more" paused_put is_kept_alive
check 'the put is whole' cmp b <(head -c 12M /dev/zero)
finish

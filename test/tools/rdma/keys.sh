#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Who gets a served file, and what the others are told.

. test/tools/rdma/common.sh

export XDG_CONFIG_HOME=$work/config
own=$XDG_CONFIG_HOME/telemark/key
head -c 1M /dev/urandom >data

# gets PEER ARGUMENT...
gets() {
	imc-rdma get "$1" "$stag" "${@:2}" | cmp - data
}

# is_told PATTERN ARGUMENT...
is_told() {
	rdma_exits 1 "$1" get 127.0.0.1 0x101 -o stolen "${@:2}" && test ! -e stolen
}

check 'a client names a missing key' is_told "key '$own' is missing"
check 'a client names a missing --key' is_told "'absent': No such file" --key absent
check 'a client makes no key' test ! -e config -a ! -e absent

serve --key other data
check 'a server makes the key that --key names' same "$(stat -c %a other)" 600
check 'a client that names that key is served' gets 127.0.0.1 --key other
serve --writable data
check 'a server says where it has made the default key' has "made .*'$own'" log
check 'a client finds that key by itself' gets 127.0.0.1
check "a client may use the server's address" gets 127.0.0.1 --bind 127.0.0.1
check 'a wrong key is named' is_told 'different key' --key other
check 'a client with no key learns that it needs one' is_told 'wants a key' --no-key
cp data original
check 'a wrong key cannot write' rdma_exits 1 'different key' put --key other 127.0.0.1 "$stag" other
check 'nor can a client with no key' rdma_exits 1 'wants a key' put --no-key 127.0.0.1 "$stag" other
check 'the file is as it was' cmp data original

install -m 644 "$own" public
check 'a client refuses a key that others can read' is_told 'open to other users' --key public
check 'so does a server' rdma_exits 1 'open to other users' serve --bind 127.0.0.2 --key public data
check '--key contradicts --no-key' rdma_exits 2 together serve --key other --no-key data

kill -STOP "$server"
check 'a server that never answers a handshake may be an old one' is_told '0.1.0, which needs --no-key' --timeout 200
kill -CONT "$server"

serve --no-key data
check 'a client with a key does not fall back to none' is_told 'uses no key'
rm -r config
check '--no-key at both ends needs no key' gets 127.0.0.1 --no-key

make_far_end
serve --bind "$FAR" data
at_once() {
	gets "$FAR" &
	gets "$FAR" && wait $!
}
check 'two clients reach another host from one address' at_once
if hide_behind_nat; then
	check 'a client works from behind NAT' gets "$FAR"
	serve --no-key --bind "$FAR" data
	check 'without a key, that NAT stops the answers' \
		rdma_exits 1 'does not answer' get --no-key --timeout 500 "$FAR" "$stag"
else
	skip 'a client works from behind NAT' 'the kernel has no NAT'
fi
finish

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The tools without the system calls, flags and socket options that came after Linux 4.18.

. test/tools/rdma/common.sh

programs=$(dirname "$(command -v as-old-linux)")
as-old-linux true || skip_all 'this machine lets us install no seccomp filter'

head -c 1000000 /dev/urandom >data
truncate -s 1000000 written
on_far=(as-old-linux)
serve --writable data written
written_stag=$(awk 'NR == 2 { print $1 }' table)

gets() {
	as-old-linux imc-rdma get localhost "$stag" -o fetched && cmp data fetched
}

puts() {
	as-old-linux imc-rdma put localhost "$written_stag" data && cmp data written
}

collects() {
	as-old-linux imc stat --json --remote localhost -- true >sample 2>&1 && has '"up": *true' sample
}

check 'get fetches a region' gets
check 'put writes a region' puts
stop_server TERM

as-old-linux "$programs/test/tools/imc/made-up-node" 127.0.0.1 node 1 2 >ready &
eventually test -s ready
check 'imc stat runs a command and collects from a node' eventually collects
finish

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The first release's imc-rdma works with today's, and its source builds on today's library.
top=$PWD
. test/tools/rdma/common.sh

release=3575dba
library=$(dirname "$(command -v imc-rdma)")/libimc-rdma.a
git -C "$top" cat-file -e $release 2>/dev/null || skip_all "this checkout lacks commit $release"
mkdir old
git -C "$top" archive $release external/rdma external/imc include | tar x -C old

# compile PROGRAM SOURCE...
compile() {
	cc -O1 -D_GNU_SOURCE -DTELEMARK_VERSION='"0"' -Iold/include -o "$@" \
		old/external/imc/{support,text}.c -lm 2>&1 | note
	test -x "$1"
}

# both_ways SERVER CLIENT
both_ways() {
	local status
	type "$1" "$2" >/dev/null || return
	head -c 5M /dev/urandom >served
	head -c 5M /dev/urandom >sent
	: >table
	"$1" serve --writable served >table &
	eventually test -s table
	"$2" get 127.0.0.1 0x101 | cmp - served && "$2" put 127.0.0.1 0x101 sent && cmp sent served
	status=$?
	kill $! && wait $!
	return "$status"
}

check 'the released program builds' compile released old/external/rdma/{lib,tool}/*.c
check "the released client works with today's server" both_ways imc-rdma ./released
check "today's client works with the released server" both_ways ./released imc-rdma
check "a program with the released header links to today's library" \
	compile relinked old/external/rdma/tool/*.c "$library"
check 'the relinked program works' both_ways ./relinked ./relinked
cp "$top/external/rdma/imc-rdma.h" old/external/rdma
check "the released source builds with today's header" \
	compile rebuilt old/external/rdma/tool/*.c "$library"
check 'the rebuilt program works' both_ways ./rebuilt ./rebuilt
finish

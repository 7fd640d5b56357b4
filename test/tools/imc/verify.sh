#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The programs of the ppc64el package run, and imc verify passes: verify.sh MACHINE [FLAG...]
set -u
. test/tools/imc/records.sh

dpkg-deb --extract "$build"/telemark-tools_*_ppc64el.deb "$work/deb"
for program in imc imc-rdma; do
	cp "$work/deb/usr/bin/$program" "$work/packaged-$program"
done
boot 'record-imc verify' --machine "$1" --cores 1 \
	--file "$work/packaged-imc" --file "$work/packaged-imc-rdma" "${@:2}"

check "the package's imc-rdma runs" says rdma '^imc-rdma [0-9]'
check 'verify succeeds' says verify.status '^0$'
check 'verify finds core, thread, trace and both nest directions right on each chip' json_holds verify \
	'.passed and [.checks[] | select(.result == "ok") | .chip] == [0, 0, 0, 0, 0, 1, 1, 1, 1, 1]'
check "verify implies the model's bytes for a written count, within 5%" json_holds verify \
	'[.checks[] | select(.metric == "memory_written_bytes") | .implied_per_count | within(64; 0.05)] == [true, true]'
check 'verify fails when the nest stands still' says paused.status '^1$'
check 'verify names the counts that are wrong' same \
	"$(awk '/MISMATCH/ { print $1, $3 }' "$records/paused" | xargs)" \
	'0 memory_read_bytes 0 memory_written_bytes'
finish

#!/bin/sh
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# A payload that cannot run gets one line and a power-off: bad-payloads.sh QEMU
set -u
. test/support/helpers.sh

qemu=$1
client=$build/client/calls-little.elf

# ends_with PAYLOAD TEXT
ends_with() {
	"$build/telemark" --qemu "$qemu" --engine 0 --timeout 60 --payload "$1" >"$work/out" </dev/null &&
		same "$(grep -c fatal "$work/out")" 1 &&
		same "$(tail -n 1 "$work/out" | grep -oF "fatal: $2")" "fatal: $2"
}

# damaged OFFSET BYTES: the client with bytes, in printf's octal, overwritten.
damaged() {
	cp "$client" "$work/payload"
	printf %b "$2" | dd of="$work/payload" bs=1 seek="$1" conv=notrunc status=none
	echo "$work/payload"
}

number_at() {
	od -An -tu8 -j "$1" -N 8 "$client" | tr -d ' '
}

check 'no payload' ends_with none 'payload: missing, or not an ELF file'
check 'a 32-bit payload' ends_with "$(damaged 4 '\01')" 'payload: not a 64-bit ELF file'
check 'a payload for another processor' ends_with "$(damaged 18 '\076')" \
	'payload: built for ELF machine 62'
check 'an entry point outside the file' ends_with "$(damaged 24 '\0\0\0\01')" \
	'payload: entry point 0x1000000 is in no executable segment'

first_instruction=$(($(number_at 24) + $(number_at $(($(number_at 32) + 8)))))
check 'a payload that faults before it has vectors of its own' \
	ends_with "$(damaged "$first_instruction" '\0\0\0\0')" 'exception 0xe40'
finish

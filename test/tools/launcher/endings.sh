#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Every bad end of a guest is a failure with its cause, and leaves no QEMU.
. test/support/helpers.sh

# Firmware images of a few big-endian instructions, which QEMU enters at 0x10.
image() {
	{ head -c 16 /dev/zero && printf '%b' "$2"; } >"$work/$1"
}
image spin '\x48\x00\x00\x00' # b .
# lis r3, 0x7000; sldi r3, r3, 16; ld r4, 0(r3), where there is no memory
image checkstop '\x3c\x60\x70\x00\x78\x63\x83\xe4\xe8\x83\x00\x00'

leaves_nothing_after() {
	local launcher qemu
	mkdir -p "$work/tmp"
	TMPDIR=$work/tmp "$telemark" --bios "$work/spin" &
	launcher=$!
	qemu=$(eventually pgrep -P "$launcher" qemu) || return
	kill "-$1" "$launcher"
	! wait "$launcher" 2>/dev/null && eventually is_gone "$qemu" && rmdir "$work/tmp"
}

capture "$telemark" --cmd 'echo c >/proc/sysrq-trigger'
check 'a panic fails with its reason' ended 125 'panicked (sysrq triggered crash)'
check "a panic shows the console's tail" ended 125 'Call Trace'

capture "$telemark" --cmd 'poweroff -f'
check 'an early power-off fails' ended 125 'powered off before the command ended'

capture "$telemark" --bios "$work/checkstop" --payload none
check 'a checkstop fails' ended 125 'checkstopped'

capture "$telemark" --bios "$work/spin" --timeout 1
check 'a hang times out' ended 124 'timed out after 1 s before Linux had booted'

capture "$telemark" --qemu-arg -no-such-option
check "QEMU's own complaint is shown" ended 125 'no-such-option'

check 'SIGTERM leaves no QEMU and no file' leaves_nothing_after TERM
check 'SIGKILL leaves no QEMU and no file' leaves_nothing_after KILL
finish

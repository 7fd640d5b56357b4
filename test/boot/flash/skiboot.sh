#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# QEMU's skiboot takes its catalog from our flash image, and the counts are right:
# skiboot.sh power9|power10. It has no catalog of its own to fall back on.
set -u
# shellcheck source=test/boot/flash/linux.sh
. test/boot/flash/linux.sh

qemu_folder=$("$build/setup/fetch" qemu-10.0) || bail_out 'cannot fetch QEMU 10.0'

if [[ $1 == power9 ]]; then pack_own --ecc; else pack_own; fi
boot_linux 'check-imc check-instructions' launch --machine "powernv${1#power}" \
	--pnor "$image" --bios "$qemu_folder/usr/share/qemu/skiboot.lid"
check 'the firmware was not ours' lacks 'Telemark [0-9]' "$records/console"
check "the tree has our catalog's text" \
	grep -q 'desc = "Instructions in host user space"' "$records/fdt.dts"
finish

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The launcher finds the QEMU, the kernel and the firmware that a name stands for.
. test/support/helpers.sh

telemark=$(realpath "$telemark")
fetch=${telemark%/*}/setup/fetch

# said REGEX: the captured command succeeded, and that is all of its standard error.
said() {
	[[ $status == 0 && $(<"$work/err") =~ ^$1$ ]] && return
	note <"$work/err"
	return 1
}

asked_for() {
	grep -qF -- "$1" "$work/out"
}

# The libraries are those that the loader reports while QEMU starts.
uses_no_host_library() {
	local folder
	folder=$("$fetch" "qemu-$1") || return
	LD_DEBUG=libs "$folder/qemu-system-ppc64" --version 2>&1 |
		awk '/transferring control/ { delete seen } /calling init:/ { sub(/.*init: /, ""); seen[$0] }
			/initialize program: .*qemu/ { for (library in seen) print library; exit }' \
			>"$work/libraries"
	grep -q libglib "$work/libraries" && same "$(grep -vF "$folder/" "$work/libraries")" ''
}

starts_from_an_odd_folder() {
	local folder odd="$work/my cache: a;b"
	folder=$("$fetch" qemu-10.0) && mkdir "$odd" &&
		{ cp -al "$folder" "$odd/qemu" 2>/dev/null || cp -aT "$folder" "$odd/qemu"; } &&
		env -i "$odd/qemu/qemu-system-ppc64" --version | grep -q 'version 10\.0\.'
}

capture "$telemark" --dry-run
check 'the default QEMU is 10.0' asked_for /qemu-10.0
check 'the default choices need no word' said ''

capture "$telemark" --dry-run --machine powernv11
check 'Power11 takes the latest QEMU by itself' asked_for /qemu-latest/

capture "$telemark" --dry-run --kernel latest
check 'the launcher says which kernel is the latest' \
	said 'telemark: the kernel "latest" is Linux ([7-9]|[1-9][0-9])\.[0-9]+[^ ]*'

capture "$telemark" --dry-run --qemu latest --bios skiboot
check '--bios skiboot is the image of the chosen QEMU' asked_for /qemu-latest/usr/share/qemu/skiboot.lid
capture "$telemark" --dry-run --qemu latest --bios skiboot --machine powernv11 --kernel 6.1
check 'under another firmware, a kernel that lacks the processor gets only a warning' \
	said 'telemark: the boot may hang, since .*Power11.*'

printf '\177ELF' | tee "$work/latest" >"$work/skiboot"
capture env -C "$work" "$telemark" --dry-run --kernel latest --bios skiboot
check 'files called "skiboot" and "latest" come before those names' \
	asked_for "-bios $work/skiboot -kernel $work/latest"

for qemu in 7.2 10.0 latest; do
	check "QEMU $qemu loads no library of the host's" uses_no_host_library $qemu
done
check 'QEMU starts with no environment, from a folder with a space and a colon' \
	starts_from_an_odd_folder
finish

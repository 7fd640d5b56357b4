#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The launcher refuses what cannot work, names the cause, and boots nothing. These cases need
# large files or real tools; unit/ has the others.
. test/support/helpers.sh

# dry_run_fails REASON FLAG...
dry_run_fails() {
	refuses 125 "$1" "$telemark" --dry-run "${@:2}"
}

truncate -s 256M "$work/vast"
printf '\177ELF' >"$work/huge"
truncate -s 129M "$work/huge"
truncate -s 100M "$work/large"
echo '/dts-v1/; / { };' >"$work/empty.dts"
printf '\177ELF Linux version 4.19 POWER9' >"$work/power9-only"
mkdir "$work/other"
echo text >"$work/text"

check 'refuses an unknown flag' dry_run_fails 'see --help' --colour
check 'refuses an unknown QEMU' dry_run_fails 'neither 7.2, 10.0, latest nor' --qemu 9.9
check 'refuses Power11 with Linux 6.1' \
	dry_run_fails 'needs Linux 6.9 or later' --machine powernv11 --kernel 6.1
check 'refuses a kernel file that lacks the processor' \
	dry_run_fails 'does not know the POWER10 processor' \
	--machine powernv10 --kernel "$work/power9-only"
check 'refuses a program that is not QEMU' dry_run_fails 'is not a QEMU' --qemu /bin/true
check 'refuses an unknown kernel' dry_run_fails 'neither 6.1' --kernel 5.10
check 'refuses a kernel that is not ELF' dry_run_fails 'not an ELF file' --kernel "$work/text"
check 'refuses an oversized kernel' dry_run_fails 'limit of 128 MiB' --kernel "$work/huge"
check 'refuses oversized firmware' dry_run_fails 'limit of 16 MiB' --bios "$work/large"
check 'refuses files that overfill the guest' \
	dry_run_fails 'limit of 128 MiB: one of 100.0 MiB' --file "$work/large"
check 'names a limit on the size of files' \
	refuses 125 'ulimit -f' prlimit --fsize=100000000 "$telemark" --dry-run
check 'refuses an oversized flash image' dry_run_fails 'limit of 255 MiB' --pnor "$work/vast"
check 'refuses a missing catalog' dry_run_fails 'cannot read the catalog' --catalog "$work/absent"
check 'refuses a catalog that does not compile' \
	dry_run_fails 'could not pack' --catalog "$work/text"
check 'refuses a tree that is no catalog' dry_run_fails 'not compatible' --catalog "$work/empty.dts"
check 'refuses an unknown package' \
	dry_run_fails "no package named 'no-such-package'" --packages 'numactl no-such-package'
check 'refuses a folder with no kernel' dry_run_fails 'vmlinux.: No such' --kernel "$work/other"
cp "$work/text" "$work/text.deb"
check 'refuses a damaged kernel package' dry_run_fails 'not a whole Debian' --kernel "$work/text.deb"
finish

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The launcher refuses what cannot work, names the cause, and boots nothing. These cases need
# real files and tools; unit/ has those that the flags alone decide.
. test/support/helpers.sh

# dry_run_fails REASON FLAG...
dry_run_fails() {
	refuses 125 "$1" "$telemark" --dry-run "${@:2}"
}

truncate -s 256M "$work/vast"
truncate -s 129M "$work/huge"
truncate -s 100M "$work/large"
echo '/dts-v1/; / { };' >"$work/empty.dts"
printf '\177ELF Linux version 4.19 POWER9' >"$work/power9-only"
mkdir "$work/other"
echo text | tee "$work/text" "$work/other/text" >"$work/busybox"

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
check 'refuses a missing file' dry_run_fails 'No such file' --files "$work/text $work/absent"
check 'refuses a folder as a file' dry_run_fails 'not a regular file' --file "$work"
check 'refuses files that overfill the guest' dry_run_fails 'limit of 128 MiB' --file "$work/large"
check 'refuses two files of one name' dry_run_fails 'both be' --files "$work/text $work/other/text"
check "refuses to replace the guest's shell" dry_run_fails 'rename it' --file "$work/busybox"
check 'refuses a missing flash image' dry_run_fails 'No such file' --pnor "$work/absent"
check 'refuses a folder as a flash image' dry_run_fails 'not a regular file' --pnor "$work"
check 'refuses a flash image of less than a block' \
	dry_run_fails 'smaller than one block' --pnor "$work/text"
check 'refuses an oversized flash image' dry_run_fails 'limit of 255 MiB' --pnor "$work/vast"
check 'refuses a missing catalog' dry_run_fails 'cannot read the catalog' --catalog "$work/absent"
check 'refuses a catalog that does not compile' \
	dry_run_fails 'could not pack' --catalog "$work/text"
check 'refuses a tree that is no catalog' dry_run_fails 'not compatible' --catalog "$work/empty.dts"
check 'refuses a missing share' dry_run_fails 'cannot read the share' --share "$work/absent:/mnt"
check 'refuses a file as a share' dry_run_fails 'not a folder' --share-ro "$work/text"
check 'refuses a disk that ends within a sector' dry_run_fails 'multiple of 512' --disk "$work/text"
check 'refuses an unknown package' \
	dry_run_fails "no package named 'no-such-package'" --packages 'numactl no-such-package'
check 'refuses a folder with no kernel' dry_run_fails 'vmlinux.: No such' --kernel "$work/other"
cp "$work/text" "$work/text.deb"
check 'refuses a damaged kernel package' dry_run_fails 'not a whole Debian' --kernel "$work/text.deb"
finish

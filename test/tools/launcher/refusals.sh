#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The launcher refuses what cannot work, names the cause, and boots nothing.
. test/support/helpers.sh

# dry_run_fails REASON FLAG...
dry_run_fails() {
	refuses 125 "$1" "$telemark" --dry-run "${@:2}"
}

asks_qemu_for() {
	"$telemark" --dry-run "${@:2}" | grep -qF -- "$1"
}

truncate -s 256M "$work/vast"
truncate -s 129M "$work/huge"
truncate -s 100M "$work/large"
echo '/dts-v1/; / { };' >"$work/empty.dts"
printf '\177ELF Linux version 4.19 POWER9' >"$work/power9-only"
mkdir "$work/other"
echo text | tee "$work/text" "$work/other/text" >"$work/busybox"

check 'refuses an unknown flag' dry_run_fails 'see --help' --colour
check 'refuses a stray argument' dry_run_fails "unexpected argument 'ls'" ls
for switch in net shell kexec deep-stop verbose; do
	check "refuses a value for --$switch" dry_run_fails "$switch takes no value" --$switch=0
done
check "passes on a value that looks like a switch" asks_qemu_for ' --net=0' --qemu-arg --net=0
check 'refuses two commands' dry_run_fails 'given twice' --cmd true --cmd=false
check 'refuses two logs' dry_run_fails 'console-log is given twice' --console-log a --console-log b
ln -s text "$work/link"
for flag in --disk --file --kernel --scom-trace; do
	check "refuses a log that would overwrite the file of $flag" \
		dry_run_fails 'would overwrite' $flag "$work/text" --console-log "$work/link"
done
check 'refuses a share on a link to /bin' dry_run_fails 'would hide' --share "$work:/usr/bin"
check 'keeps each --append' asks_qemu_for ' a=1 b=2' --append a=1 --append b=2
check 'refuses --append with no payload' dry_run_fails 'no command line' --payload none --append a
check "takes gdb's port" asks_qemu_for 'tcp:127.0.0.1:4321' --gdb=4321
check 'refuses a port that is none' dry_run_fails 'takes a port' --gdb=0
check 'refuses an unknown machine' dry_run_fails "unknown machine 'powernv8'" --machine powernv8
check 'refuses a count that is no number' dry_run_fails 'takes a whole number' --cores 2x
check 'refuses 3 chips' dry_run_fails 'chips, not 3' --chips 3
check 'refuses 32 chips' dry_run_fails 'chips, not 32' --chips 32
check 'refuses no cores' dry_run_fails '1 to 24 cores' --cores 0
check 'refuses 25 POWER9 cores' dry_run_fails '1 to 24 cores' --cores 25
check 'refuses 33 POWER10 cores' dry_run_fails '1 to 32 cores' --machine powernv10 --cores 33
check 'refuses 13 big POWER9 cores' dry_run_fails '1 to 12 big cores' --cores 13 --threads 8
check 'refuses 3 threads' dry_run_fails 'threads, not 3' --threads 3
check 'refuses SMT on QEMU 7.2' dry_run_fails 'need QEMU 10.0' --qemu 7.2 --threads 4
check 'refuses big cores on QEMU 7.2' dry_run_fails 'need QEMU 10.0' --qemu 7.2 --threads 8
check 'refuses a chip with no RAM' dry_run_fails 'it takes 1280M' --chips 2 --mem 1G
check 'refuses a size that is none' dry_run_fails 'takes a size' --mem lots
check 'refuses an unknown QEMU' dry_run_fails 'neither 7.2, 10.0, latest nor' --qemu 9.9
check 'refuses Power11 on QEMU 10.0' \
	dry_run_fails 'needs QEMU 10.2 or later, not 10.0' --machine powernv11 --qemu 10.0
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
check 'refuses a command with a shell' dry_run_fails 'cannot be used' --cmd true --shell
check 'refuses a command with a payload' dry_run_fails 'cannot be used' --cmd true --payload none
check 'refuses an engine that is neither on nor off' dry_run_fails '1 or 0' --engine maybe
check 'refuses options for no engine' \
	dry_run_fails 'cannot be used' --engine 0 --engine-options log=on
check 'refuses engine options on QEMU 7.2' \
	dry_run_fails 'needs QEMU 10.0' --qemu 7.2 --engine-options log=on
check 'refuses deep stop on POWER10' dry_run_fails 'needs powernv9' --deep-stop --machine powernv10
check 'refuses deep stop on big cores' dry_run_fails 'fused cores have no' --deep-stop --threads 8
check 'refuses deep stop on stock skiboot' dry_run_fails 'offers no deep' --deep-stop --bios skiboot
check "refuses unknown HTM values" dry_run_fails "skiboot or ibm, not 'IBM'" --htm-values IBM
check "refuses IBM's HTM values on stock skiboot" \
	dry_run_fails 'only its own HTM values' --htm-values ibm --bios skiboot
check 'refuses a missing flash image' dry_run_fails 'No such file' --pnor "$work/absent"
check 'refuses a folder as a flash image' dry_run_fails 'not a regular file' --pnor "$work"
check 'refuses a flash image of less than a block' \
	dry_run_fails 'smaller than one block' --pnor "$work/text"
check 'refuses an oversized flash image' dry_run_fails 'limit of 255 MiB' --pnor "$work/vast"
check 'refuses a missing catalog' dry_run_fails 'cannot read the catalog' --catalog "$work/absent"
check 'refuses a catalog that does not compile' \
	dry_run_fails 'could not pack' --catalog "$work/text"
check 'refuses a tree that is no catalog' dry_run_fails 'not compatible' --catalog "$work/empty.dts"
check 'refuses a flash image with a catalog' dry_run_fails 'cannot be used' \
	--pnor "$work/large" --catalog hw/catalogs/power9.dts
check 'refuses a command line that Linux would cut' \
	dry_run_fails 'bytes too long' --append "$(printf %02000d 0)"
check 'refuses a missing share' dry_run_fails 'cannot read the share' --share "$work/absent:/mnt"
check 'refuses a file as a share' dry_run_fails 'not a folder' --share-ro "$work/text"
check "refuses a share that hides the guest's programs" \
	dry_run_fails 'would hide' --share "$work:/bin/"
check 'refuses a relative path in the guest' dry_run_fails 'with a slash' --share "$work:mnt"
check 'refuses two shares at one path' \
	dry_run_fails 'both be' --share "$work:/a" --share-ro "$work:/a"
check 'refuses a disk that ends within a sector' dry_run_fails 'multiple of 512' --disk "$work/text"
check 'refuses a root with packages' dry_run_fails 'cannot be used' --root "$work" --packages make
check 'refuses an unknown package' \
	dry_run_fails "no package named 'no-such-package'" --packages 'numactl no-such-package'
check 'refuses a device with a payload' dry_run_fails 'boots no Linux' --net --payload none
for forward in 80 0:80 80:65536 80:80/sctp 80:80,restrict=off; do
	check "refuses to forward $forward" dry_run_fails 'ports from 1 to 65535' --forward $forward
done
check 'refuses a host name in a forward' dry_run_fails 'IPv4 address' --forward here:80:80
check 'refuses a folder with no kernel' dry_run_fails 'vmlinux.: No such' --kernel "$work/other"
cp "$work/text" "$work/text.deb"
check 'refuses a damaged kernel package' dry_run_fails 'not a whole Debian' --kernel "$work/text.deb"

check 'forwards from the loopback address, to a guest that is otherwise cut off' asks_qemu_for \
	'hostfwd=tcp:127.0.0.1:8000-:80,ipv6=off,restrict=on' --forward 8000:80
check 'leaves out its own arguments to make room for a long --append' \
	asks_qemu_for "suppress=1 $(printf %01960d 0)" --append "$(printf %01960d 0)"
check 'accepts the largest machine, and gives every chip RAM' asks_qemu_for \
	'powernv10,big-core=on -smp 2048,sockets=16,cores=16,threads=8 -m 8704M' \
	--machine powernv10 --chips 16 --cores 16 --threads 8
check 'reads a plain size as MiB' asks_qemu_for '-m 1536M' --mem 1536
finish

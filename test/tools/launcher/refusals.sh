#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The launcher refuses what cannot work, names the cause, and boots nothing.
. test/support/helpers.sh

fails_with() {
	capture "$telemark" --dry-run "${@:2}"
	ended 125 "$1" && [[ ! -s $work/out ]]
}

refuses() {
	check "refuses $1" fails_with "${@:2}"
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

refuses 'an unknown flag' 'see --help' --colour
refuses 'a stray argument' "unexpected argument 'ls'" ls
refuses 'an unknown machine' "unknown machine 'powernv8'" --machine powernv8
refuses 'a count that is no number' 'takes a whole number' --cores 2x
refuses '3 chips' 'chips, not 3' --chips 3
refuses '32 chips' 'chips, not 32' --chips 32
refuses 'no cores' '1 to 24 cores' --cores 0
refuses '25 POWER9 cores' '1 to 24 cores' --cores 25
refuses '33 POWER10 cores' '1 to 32 cores' --machine powernv10 --cores 33
refuses '13 big POWER9 cores' '1 to 12 big cores' --cores 13 --threads 8
refuses '3 threads' 'threads, not 3' --threads 3
refuses 'SMT on QEMU 7.2' 'need QEMU 10.0' --qemu 7.2 --threads 4
refuses 'big cores on QEMU 7.2' 'need QEMU 10.0' --qemu 7.2 --threads 8
refuses 'a chip with no RAM' 'it takes 1280M' --chips 2 --mem 1G
refuses 'a size that is none' 'takes a size' --mem lots
refuses 'an unknown QEMU' 'neither 7.2, 10.0, latest nor' --qemu 9.9
refuses 'Power11 on QEMU 10.0' 'needs QEMU 10.2 or later, not 10.0' --machine powernv11 --qemu 10.0
refuses 'Power11 with Linux 6.1' 'needs Linux 6.9 or later' --machine powernv11 --kernel 6.1
refuses 'a kernel file that lacks the processor' 'does not know the POWER10 processor' \
	--machine powernv10 --kernel "$work/power9-only"
refuses 'a program that is not QEMU' 'is not a QEMU' --qemu /bin/true
refuses 'an unknown kernel' 'neither 6.1' --kernel 5.10
refuses 'a kernel that is not ELF' 'not an ELF file' --kernel "$work/text"
refuses 'an oversized kernel' 'limit of 128 MiB' --kernel "$work/huge"
refuses 'oversized firmware' 'limit of 16 MiB' --bios "$work/large"
refuses 'a missing file' 'No such file' --files "$work/text $work/absent"
refuses 'a folder as a file' 'not a regular file' --file "$work"
refuses 'files that overfill the guest' 'limit of 128 MiB' --file "$work/large"
refuses 'two files of one name' 'both be' --files "$work/text $work/other/text"
refuses "to replace the guest's shell" 'rename it' --file "$work/busybox"
refuses 'a command with a shell' 'cannot be used' --cmd true --shell
refuses 'a command with a payload' 'cannot be used' --cmd true --payload none
refuses 'an engine that is neither on nor off' '1 or 0' --engine maybe
refuses 'options for no engine' 'cannot be used' --engine 0 --engine-options log=on
refuses 'engine options on QEMU 7.2' 'needs QEMU 10.0' --qemu 7.2 --engine-options log=on
refuses 'a missing flash image' 'No such file' --pnor "$work/absent"
refuses 'a folder as a flash image' 'not a regular file' --pnor "$work"
refuses 'a flash image of less than a block' 'smaller than one block' --pnor "$work/text"
refuses 'an oversized flash image' 'limit of 255 MiB' --pnor "$work/vast"
refuses 'a missing catalog' 'cannot read the catalog' --catalog "$work/absent"
refuses 'a catalog that does not compile' 'could not pack' --catalog "$work/text"
refuses 'a tree that is no catalog' 'not compatible' --catalog "$work/empty.dts"
refuses 'a flash image with a catalog' 'cannot be used' \
	--pnor "$work/large" --catalog hw/catalogs/power9.dts

check 'accepts the largest machine, and gives every chip RAM' asks_qemu_for \
	'powernv10,big-core=on -smp 2048,sockets=16,cores=16,threads=8 -m 8704M' \
	--machine powernv10 --chips 16 --cores 16 --threads 8
check 'reads a plain size as MiB' asks_qemu_for '-m 1536M' --mem 1536
finish

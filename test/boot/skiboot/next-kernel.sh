#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Linux leaves its counters running on skiboot with our IMC, and the next kernel
# finds them stopped: next-kernel.sh MACHINE kexec|kdump
set -u
. test/boot/soak/soak.sh
. test/boot/skiboot/port.sh

here=test/boot/soak cores=1 crash=
[[ $2 == kexec ]] || crash=--crash
records+=,$2
mkdir -p "$records"

check "on the port, the machine runs through a $2 and powers off" run_guest "
	count-and-leave core core nest
	kexec-then $crash \"\$(export -p | grep -E ' (CHIPS|CORES|THREADS)=')
		check-health\"" \
	--bios "$port" --kexec --engine-options log=on --qemu-arg=-trace --qemu-arg=serial_write
judge_run 2
judge_handovers 1
finish

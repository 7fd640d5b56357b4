#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Linux boots with the built-in catalog from a damaged flash: fallback.sh LAYER
set -u
# shellcheck source=test/boot/flash/linux.sh
. test/boot/flash/linux.sh

damage "$1"
# QEMU 7.2's POWER9 has no trace unit.
[[ $qemu != 7.2 ]] || has_trace=0
boot_linux check-imc launch --pnor "$image" --qemu "$qemu"
check 'one log line names the layer' logs_once "built-in catalog: $cause"
check 'the tree names it too' \
	grep -qE "^built-in $cause" <(reported '' catalog-source fallback-reason)
finish

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# imc needs nothing of Telemark's: on-skiboot.sh power9|power10
set -u
# shellcheck source=test/tools/imc/records.sh
. test/tools/imc/records.sh

qemu_folder=$("$build/setup/fetch" qemu-10.0) || bail_out 'cannot fetch QEMU 10.0'
ecc=()
[[ $1 != power9 ]] || ecc=(--ecc)
pack "${ecc[@]}" "$1=hw/catalogs/$1.dts"
boot 'record-imc status list loop serve prd' --machine "powernv${1#power}" --pnor "$records/flash" \
	--bios "$qemu_folder/usr/share/qemu/skiboot.lid"

check 'status names the firmware' json_holds status.json '.firmware | length > 0 and (contains("telemark") | not)'
check_instructions
check 'stat has no memory metrics, and points to status' json_holds loop \
	'.chips | length == 2 and all(.memory_read_bytes | .value == null and (.not_available | contains("imc status")))'
check 'status explains the missing nest, once' json_holds status.json \
	'missing("no-nest") | length == 1 and (.[0].reason | test("skiboot.*microcode"))'
check 'status shows the core PMU' json_holds status.json 'any(.pmus[]; .name == "core_imc" and .registered)'
check 'list describes the events' says list '^    Instructions in host user space$'
check 'serve gives a collector the cores, and no figure for the nest' json_holds served \
	'.up and .cores[0].instructions.value > 0 and .chips[0].memory_read_bytes.value == null'
check 'status has no HTM values to show' json_holds status.json 'has("htm_values") and .htm_values == null'
check 'registers shows nothing that this QEMU made up' was_refused registers 1 'telemark --qemu latest'
finish

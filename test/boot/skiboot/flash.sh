#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# skiboot with our IMC takes a catalog from its flash, or falls back: flash.sh CASE
. test/boot/flash/linux.sh
. test/boot/skiboot/port.sh

machine=powernv9 source=built-in

pack_ibms() {
	if [[ ! ${IMC_CATALOGS:-} ]]; then
		skip "the port loads IBM's catalog" "IMC_CATALOGS does not name the folder of IBM's catalogs"
		finish
	fi
	pack "${@:3}" "$1=$IMC_CATALOGS/81E00612.$2.dts"
	source=flash
}

case $1 in
power9) pack_ibms power9 4E0200 --ecc --signed && core_events=249 ;;
power10) pack_ibms power10 800200 && machine=powernv10 core_events=50 ;;
power11) pack_ibms power10 800200 && machine=powernv11 core_events=50 ;;
*) damage "$1" ;;
esac

boot_linux 'check-events check-instructions' launch --machine $machine --bios "$port" --pnor "$image"
check "with the flash '$1', the port's catalog is the $source one" \
	same "$(reported '' catalog-source)" $source
if [[ $source == flash ]]; then
	check "on the port, Linux shows all $core_events core events" \
		same "$(grep -c ^core_imc "$records/events")" "$core_events"
else
	check 'the port says why it fell back' \
		grep -qE '^(flash|xz|device tree): ' <(reported '' fallback-reason)
fi
[[ $1 != power11 ]] || check "the port says that Power11 has POWER10's catalog" \
	same "$(reported '' catalog-borrowed-from)" POWER10
finish

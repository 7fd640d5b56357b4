#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# A Power11 counts with the POWER10 catalog of a flash that has none for it, and
# each report says so: borrowed.sh [counts]
set -u
# shellcheck source=test/boot/flash/linux.sh
. test/boot/flash/linux.sh

with_status() {
	launch "imc status | sed 's/^/status: /'; imc status --json | sed 's/^/json: /'; $1" "${@:2}"
}

pack_own --ecc
boot_linux "$(event_programs "$@")" \
	with_status --machine powernv11 --qemu latest --pnor "$image"
check 'Linux has core, thread, trace and nest on a Power11' \
	same "$(published | xargs)" 'core mcs01 mcs23 pau thread trace'
check "the log says that the catalog is POWER10's" \
	logs_once "catalog from flash.*it is POWER10's, as the flash has none for this Power11"
check "the tree says that the catalog is POWER10's" \
	same "$(reported '' catalog-source catalog-borrowed-from)" 'flash POWER10'
check "imc status says that the catalog is POWER10's" \
	grep -q '^status: Catalog: *flash, which has none .* for POWER10' "$records/out"
check "imc status --json says that the catalog is POWER10's" \
	same "$(sed -n 's/^json: //p' "$records/out" | jq -c '.catalog | [.source, .borrowed_from]')" \
	'["flash","POWER10"]'
finish

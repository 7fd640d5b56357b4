#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# IBM's catalog, stored as on a real machine: ibm.sh power9|power10|power11 [counts]
set -u
# shellcheck source=test/boot/flash/linux.sh
. test/boot/flash/linux.sh

if [[ ! ${IMC_CATALOGS:-} ]]; then
	skip "IBM's $1 catalog works" "IMC_CATALOGS does not name the folder of IBM's catalogs"
	finish
fi

case $1 in
power9)
	catalog=$IMC_CATALOGS/81E00612.4E0200.dts
	storage=(--ecc --signed) core_events=249 thread_events=61
	# The second chip has all but capp1, bit 38.
	chips=2 options=dead=0,vector=1:0xfffffffffdffe000
	missing=(capp1) misplaced=(centaur{0..7} nx)
	;;
power10 | power11)
	# IBM's source is the same for both.
	catalog=$IMC_CATALOGS/81E00612.800200.dts
	storage=() core_events=50 thread_events=50
	# Link 0 is OpenCAPI, link 1 an A link and the rest X links; there is no nx.
	options=vector=0:0xffff5b6dbfffff80
	missing=(xlink{0,1} alink{0,{2..7}} otl{3..7}_{0,1} nx) misplaced=()
	;;
*) bail_out "unknown processor '$1'" ;;
esac

catalog_units() {
	dtc -q -O dtb "$catalog" | fdtget -l - / | sed -n 's/@.*//p' | sort
}

pack "${storage[@]}" "$1=$catalog"
boot_linux "$(event_programs "${@:2}")" \
	launch --machine "powernv${1#power}" --pnor "$image" --engine-options "$options"
check 'the tree says that the catalog is from flash' \
	same "$(reported '' catalog-source corrected-bits)" 'flash 0'
check "Linux shows all $core_events core events" \
	same "$(grep -c ^core_imc "$records/events")" "$core_events"
check "Linux shows all $thread_events thread events" \
	same "$(grep -c ^thread_imc "$records/events")" "$thread_events"
check 'the vector prunes its units, and the tree says why' same \
	"$(dropped | sed -n "s/ unavailable no chip's availability vector has it$//p")" \
	"$(printf '%s\n' "${missing[@]}" | sort)"
check 'the units that the microcode does not post are dropped' \
	same "$(dropped | awk '$2 == "misplaced" { print $1 }' | xargs)" "${misplaced[*]}"
check 'Linux has every other unit' same \
	"$({ published && printf '%s\n' "${missing[@]}" "${misplaced[@]}"; } | sort)" "$(catalog_units)"
((chips == 1)) || check_first_chip_is_dead
finish

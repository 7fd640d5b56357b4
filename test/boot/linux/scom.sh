# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# Judge QEMU's trace of SCOM writes. The addresses and values are the
# hardware's, written here apart from the firmware's own tables.
#
# An engine's history is a letter for each write to it:
#   P a page in PDBAR    M the event mask    T the trace setting
#   s HTM mode stopped   R HTM mode running  ? a wrong value

declare -A history=() pages=()

# Fill the caller's "registers" with "CORE KIND" by address.
map_registers() {
	local core quad htm mask name offsets=(0x200 0x300 0x600 0x700)
	for ((core = 0; core < 32; core++)); do
		quad=$((core / 4 << 24))
		if [[ $1 == powernv9 ]]; then
			htm=$((0x10012000 + quad + offsets[core % 4]))
			mask=$((0x20010aa8 + (core << 24)))
		else
			htm=$((0x20010680 + quad + (0x8000 >> core % 4)))
			mask=$((0x20020400 + quad + (0x8000 >> core % 4)))
		fi
		for name in "htm $htm" "pdbar $((htm + 0xb))" "mask $mask" "trace $((mask + 1))"; do
			registers[${name#* }]="$core ${name% *}"
		done
	done
}

# read_scom_trace MACHINE FILE: fill history and pages, by "CHIP.CORE".
read_scom_trace() {
	local chip address value register engine letter trace=0x3fffffc142020000
	local -A registers
	[[ $1 != powernv9 ]] || trace=0x7fffffc142020000
	map_registers "$1"
	while read -r chip address value; do
		register=${registers[$((address))]:-}
		[[ $register ]] || continue
		engine=$chip.${register% *}
		case ${register#* }=$value in
		htm=0xe000000000000000 | htm=0x0000000000000000) letter=s ;;
		htm=0xe800000000000000) letter=R ;;
		mask=0x0402010000000000) letter=M ;;
		trace="$trace") letter=T ;;
		pdbar=*)
			pages[$engine]+="$value "
			letter='?'
			((value == 0 || value & ~0x3ffffffffe000)) || letter=P
			;;
		*) letter='?' ;;
		esac
		history[$engine]+=$letter
	done <"$2"
}

# engines_are CHIPS ENGINES_PER_CHIP: those were written to, and no others.
engines_are() {
	local chip core
	same "$(printf '%s\n' "${!history[@]}" | sort -V | xargs)" "$(
		for ((chip = 0; chip < $1; chip++)); do
			for ((core = 0; core < $2; core++)); do echo "$chip.$core"; done
		done | xargs
	)"
}

# every_history REGEX
every_history() {
	local engine
	for engine in "${!history[@]}"; do
		[[ ${history[$engine]} =~ $1 ]] && continue
		echo "# engine $engine: ${history[$engine]} does not match $1"
		return 1
	done
	((${#history[@]}))
}

# first_pages_number COUNT: of different pages in the first boot.
first_pages_number() {
	same "$(printf '%s\n' "${pages[@]%% *}" | sort -u | grep -c .)" "$1"
}

halves_agree() {
	local engine partner
	for engine in "${!history[@]}"; do
		partner=${engine%.*}.$((${engine#*.} ^ 1))
		same "${history[$partner]:-} ${pages[$partner]:-}" \
			"${history[$engine]} ${pages[$engine]:-}" || return
	done
	((${#history[@]}))
}

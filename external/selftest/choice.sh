# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
# shellcheck disable=SC2154 # variables that are shared with run
#
# Which scenarios and faults run: all, or those that --only has put in $only.

# In their order. check-kernel comes first, and leave-counting and check-health after the user's.
scenario_names=(check-imc check-instructions check-memory check-microcode check-profile
	check-hotplug check-deep-stop)

# is_among WORD [WORD...]
is_among() {
	local word
	for word in "${@:2}"; do
		[[ $word != "$1" ]] || return 0
	done
	return 1
}

is_chosen() {
	((${#only[@]} == 0)) || is_among "$1" "${only[@]}"
}

# If only the user's scenarios are named, they meet every fault.
chosen_faults() {
	local fault chosen=()
	for fault in "${fault_names[@]}"; do
		! is_chosen "$fault" || chosen+=("$fault")
	done
	echo "${chosen[*]:-${fault_names[*]}}"
}

# Users' words are in it, so a control character must not reach the terminal.
refuse() {
	echo "telemark: ${1//[![:print:]]/?}" >&2
	exit 125
}

# Refuse a bad name, and give each in $only its full form: "imc" and a scenario's path will do.
check_names() {
	local name i names=(check-kernel "${scenario_names[@]}" leave-counting)
	[[ ! $faults ]] || names=("${fault_names[@]}")
	for name in "${own_scenarios[@]##*/}"; do
		if [[ -e $here/guest/$name || $name == tap.sh ]] || is_among "$name" "${names[@]}"; then
			refuse "the self-test has a file or a fault called $name already; rename your scenario"
		fi
	done
	names+=(check-health "${own_scenarios[@]##*/}")
	for i in "${!only[@]}"; do
		for name in "${only[i]##*/}" "check-${only[i]}"; do
			is_among "$name" "${names[@]}" && only[i]=$name && continue 2
		done
		! is_among "${only[i]}" "${fault_names[@]}" ||
			refuse "--only '${only[i]}' names a fault, which needs --faults"
		refuse "--only '${only[i]}' names no ${faults:+fault or }scenario; the names are: ${names[*]}"
	done
	if [[ ! $deep_stop ]] && is_among check-deep-stop "${only[@]}"; then
		refuse "--only check-deep-stop needs --deep-stop"
	fi
}

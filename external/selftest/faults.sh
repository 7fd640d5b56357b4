# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
# shellcheck disable=SC2154,SC2034 # variables that are shared with run
#
# The faults of "selftest --faults". Each gets a boot of its own, because Linux keeps the effects
# of some until it reboots. guest/check-fault has what must hold of each.

fault_names=(probe hotplug start stop microcode)

# Sets $title, and the launcher's flags in $fault_flags.
describe_fault() {
	local chip=$((chips - 1)) core=$(((cores - 1) * (threads == 8 ? 2 : 1))) option
	fault_flags=()
	case $1 in
	probe) title='INIT fails at probe' option=fail-scom=$chip:$core:pdbar ;;
	hotplug)
		title='INIT fails at hotplug' option=fail-scom=$chip:$core:pdbar:1
		# Linux sets a core up when it first comes online.
		fault_flags=(--append "$(users_arguments) maxcpus=$(((chips * cores - 1) * threads))")
		;;
	start) title='START fails' option=fail-scom=$chip:$core:start ;;
	stop) title='STOP fails' option=fail-scom=$chip:$core:stop:1 ;;
	microcode) title='the microcode dies' option=dies=$chip:200 ;;
	esac
	fault_flags+=(--engine-options "$option")
}

# The launcher takes only the last --append.
users_arguments() {
	local i arguments=
	for i in "${!flags[@]}"; do
		[[ ${flags[i]} != --append ]] || arguments=${flags[i + 1]}
		[[ ${flags[i]} != --append=* ]] || arguments=${flags[i]#*=}
	done
	printf %s "$arguments"
}

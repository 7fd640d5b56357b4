#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Boot Linux on one machine, run the checks in guest/, and judge the console
# and the SCOM writes: boot.sh [SETTING...]
#
#   machine= qemu= kernel= chips= cores= threads=   as the launcher's flags
#   kexec, reboot   do that with a core event open, and check the next kernel too;
#                   kexec is reliable only with two chips or more
#   selftest        let "telemark selftest" choose and run the checks, in one boot
#   ramless         give RAM to the first chip alone
#   dead=CHIP       that chip's nest microcode never starts
set -u
here=$(dirname "$0")
. external/selftest/tap.sh
. test/boot/linux/scom.sh
. external/selftest/relay.sh

machine=powernv9 qemu=10.0 kernel=6.12 chips=1 cores=2 threads=1 ramless=0 selftest=0 dead=
endings=()
flags=()
for setting; do
	case $setting in
	machine=* | qemu=* | kernel=* | chips=* | cores=* | threads=*) declare "$setting" ;;
	dead=*) dead=${setting#*=} flags+=(--engine-options "$setting") ;;
	kexec) endings+=(kexec) flags+=(--kexec) ;;
	selftest) selftest=1 ;;
	reboot) endings+=(reboot) ;;
	ramless) ramless=1 flags+=(--engine=0 --qemu-arg=-m --qemu-arg=1G) ;;
	*) echo "Bail out! unknown setting '$setting'" && exit 2 ;;
	esac
done
endings+=(power-off)
boots=${#endings[@]}
halves=$((threads == 8 ? 2 : 1))
has_trace=1
[[ $machine/$qemu != powernv9/7.2 ]] || has_trace=0

# Linux 6.12 uses no stop state on Power11, whatever the firmware offers.
uses_stop=1
[[ $machine/$kernel != powernv11/6.12* ]] || uses_stop=0

has_model=1
[[ $qemu != 7.2 ]] && ((!ramless)) || has_model=0

# programs_of BOOT: a name a line. The slow ones run only where they can differ.
programs_of() {
	echo check-platform
	# Linux gives up its core PMUs if any chip has no RAM to count into.
	((ramless)) || echo check-imc
	if ((has_model)); then
		echo check-instructions
		((chips == 1)) || echo check-memory
		(($1 > 1 || chips == 1)) || echo check-microcode
		(($1 > 1 || threads > 1)) || echo check-profile
	fi
	# A machine's only core cannot go offline.
	((ramless || chips * cores == 1)) || echo check-hotplug
	((ramless)) || echo leave-counting
	echo check-health
}

programs_of_all_boots() {
	local boot
	for ((boot = 1; boot <= boots; boot++)); do programs_of "$boot"; done
}

records=${BUILD:-build}/test-logs/linux/$(IFS=, && echo "boot,${*//\//-}")
mkdir -p "$records"

# Every boot runs this from the top.
guest_command() {
	local boot
	echo "export CHIPS=$chips CORES=$cores THREADS=$threads HAS_TRACE=$has_trace" \
		"CHIPS_WITH_RAM=$((ramless ? 1 : chips)) DEAD_CHIP=$dead HOST_TIME=$EPOCHSECONDS" \
		"USES_STOP=$uses_stop"
	echo "echo \"# boot \$BOOT_COUNT\""
	echo "if [ \$BOOT_COUNT = 1 ]; then $(programs_of 1); else $(programs_of 2); fi"
	for ((boot = 1; boot < boots; boot++)); do
		printf '[ "%s" != %d ] || ' "\$BOOT_COUNT" "$boot"
		case ${endings[boot - 1]} in
		kexec) echo "kexec-then \"\$(cat /etc/telemark/command)\"" ;;
		reboot) echo reboot ;;
		esac
	done
	echo true
}

boot_to_the_end() {
	local file status
	if ((selftest)); then
		flags=(selftest "${flags[@]}")
	else
		flags+=(--cmd "$(guest_command)")
		for file in "$here/check-platform" external/selftest/guest/* external/selftest/tap.sh; do
			flags+=(--file "$file")
		done
	fi
	"${BUILD:-build}/telemark" "${flags[@]}" --machine "$machine" --qemu "$qemu" --kernel "$kernel" \
		--chips "$chips" --cores "$cores" --threads "$threads" \
		--timeout $((${TEST_TIMEOUT:-900} * 9 / 10)) \
		--console-log "$records/console" --scom-trace "$records/scom" \
		>"$records/tap" 2>"$records/errors"
	status=$?
	note <"$records/errors"
	return "$status"
}

console_count() {
	same "$(grep -ac -- "$1" "$records/console")" "$2"
}

check_console() {
	local reboots
	reboots=$(printf '%s\n' "${endings[@]}" | grep -c reboot)
	check 'Linux started once for each boot' console_count '] Linux version' "$boots"
	check 'the firmware started again only for a reboot' \
		console_count 'Telemark [0-9]' $((1 + reboots))
	check 'Linux ended with a power-off' console_count 'reboot: Power down' 1
	check 'the console shows no warning, even during shutdown' \
		lacks "$console_warnings" "$records/console"
}

check_engines() {
	local trace='(s*T)+'
	((has_trace)) || trace=
	read_scom_trace "$machine" "$records/scom"
	check "every core's engine is programmed, and no other" \
		engines_are "$chips" $((cores * halves))
	check 'each boot sets PDBAR, the event mask, HTM mode and any trace unit, then counts' \
		every_history "^(s*PMs${trace}s*R[Rs]*){$boots}$"
	check 'each engine is stopped before its page moves' every_history '^([^R]|R+s)*R*$'
	check 'each engine is stopped at power-off' every_history 's$'
	check 'each core has a page of its own' first_pages_number $((chips * cores))
	((halves == 1)) || check 'both halves of a big core get the same writes' halves_agree
}

echo "# the console, the SCOM writes and the guest's output are in $records"
check 'the machine runs to the end and powers off' boot_to_the_end
relay_results "$records/tap" "${endings[@]}"
if ((selftest)); then
	check 'selftest prints one plan, which matches its results' same "$finished" 1
else
	check "each of the guest's programs finished" same "$finished" "$(programs_of_all_boots | wc -l)"
fi
check_console
((!has_model)) ||
	check 'the engine model reports no misuse' lacks 'imc-engine: misuse' "$records/errors"
((ramless)) || check_engines
finish

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=dash
#
# What the checks of counted values share. They learn the machine from Linux,
# and need every CPU online.

# shellcheck source=external/selftest/tap.sh
. /bin/tap.sh
# shellcheck source=external/guest/root/etc/telemark/events.sh
. /etc/telemark/events.sh

# shellcheck disable=SC2034
last_cpu=$(($(nproc) - 1))

# between LEAST MOST VALUE
between() {
	echo "# ${3:-nothing}, of $1 to $2"
	[ "${3:-}" ] && [ "$3" -ge "$1" ] && [ "$3" -le "$2" ]
}

# near TRUE_VALUE PER_MILLE VALUE
near() {
	between $(($1 - $1 * $2 / 1000)) $(($1 + $1 * $2 / 1000)) "${3:-}"
}

# without_idle_states FOLDERS COMMAND...: Linux keeps out of those states during the command.
without_idle_states() {
	local state was_disabled to_enable='' status
	for state in $1; do
		read -r was_disabled <"$state/disable"
		[ "$was_disabled" = 1 ] || to_enable="$to_enable $state"
		echo 1 >"$state/disable"
	done
	shift
	"$@"
	status=$?
	for state in $to_enable; do echo 0 >"$state/disable"; done
	return $status
}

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

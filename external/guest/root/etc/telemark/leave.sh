# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=dash

# leave COMMAND...: saves all writes, and runs a command that starts another kernel.
# Other programs are frozen, not ended, so that the firmware meets the counters that they use.
leave() {
	[ ! -e /dev/telemark-caches ] || kill -STOP -1
	kill -USR1 1
	/run/telemark/bin/telemark-session flush
	"$@"
	set -- $?
	[ ! -e /dev/telemark-caches ] || kill -CONT -1
	return "$1"
}

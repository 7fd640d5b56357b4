#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# A command reaches the guest, and its output and status the host, unchanged.
# shellcheck disable=SC2016 # the guest expands these
. test/support/helpers.sh

# Every byte value, enough times to fill the guest's pipe.
printf '%b' "$(printf '\\x%02x' {0..255})" >"$work/bytes"
for _ in {1..300}; do cat "$work/bytes"; done >"$work/odd, name"

capture "$telemark" --file "$work/odd, name" --console-watch "$work/log" --cmd '
	if [ "$BOOT_COUNT" = 1 ]; then echo first boot >&2; reboot -f; fi
	echo "<2>before any output é" >/dev/kmsg
	for i in $(seq 100); do echo "<2>noise é $i" >/dev/kmsg; done &
	cat "/bin/odd, name"
	wait
	echo "boot $BOOT_COUNT" >&2
	exit 42'
check 'the exit status is passed on' ended 42 'boot 2'
check 'standard output is byte for byte the output' cmp "$work/out" "$work/odd, name"
check 'standard error is apart, and whole across a reboot' \
	cmp "$work/err" <(printf 'first boot\nboot 2\n')
check "the kernel's messages are in the console log" grep -aq 'before any output é' "$work/log"

# The reader starts late, so the guest has to wait for it.
"$telemark" --file "$work/odd, name" --cmd '
	for i in $(seq 100); do cat "/bin/odd, name"; done' <&- 2>&- |
	{ head -c 1 && sleep 3 && cat; } | md5sum >"$work/sum"
check 'large output arrives whole, with standard input and error closed' \
	same "$(<"$work/sum")" "$(for _ in {1..100}; do cat "$work/odd, name"; done | md5sum)"

command=$(
	cat <<'EOF'
cat /etc/telemark/command; exit 1
$(error expanded) $$ ${HOME} `id` "two  spaces" 'a,b' \n # % \
	the end
EOF
)
capture env -u MAKEFLAGS make run BUILD="${BUILD:-build}" CMD="$command"
check 'make passes CMD on byte for byte' cmp "$work/out" <(printf %s "$command")
check "the command's failure fails make" ended 2 'Error 1'
finish

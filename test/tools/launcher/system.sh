#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The guest is an ordinary Linux system, for an ordinary user too.
# shellcheck disable=SC2016 # the guest expands these
. test/support/helpers.sh

printf '#!/bin/sh\necho rebooting; reboot; echo went on\n' >"$work/restart"
cat >"$work/as-user" <<'EOF'
#!/usr/bin/env sh
echo "user $(id -un)@$(hostname)"
for folder in /tmp /var/tmp /dev/shm /run/lock; do touch $folder/mine && echo "wrote $folder"; done
touch /etc/mine 2>/dev/null || echo 'kept out of /etc'
echo reopened >/dev/stdout
timeout 200 telemark-session flush && echo 'user flushed'
reboot 2>&1
EOF

"$telemark" --file "$work/restart" --file "$work/as-user" "$@" --cmd '
	[ "$BOOT_COUNT" = 2 ] || restart
	for name in localhost $(hostname); do ping -4 -c 1 $name >/dev/null && echo "reached $name"; done
	stat -c "%n %a" /tmp /var/tmp /dev/null /dev/ptmx /dev/fuse
	su nobody -c as-user
	for i in $(seq 20); do echo "line $i out"; echo "line $i err" >&2; done
	for i in $(seq 6); do (timeout 200 telemark-session flush && echo flushed) & done
	wait
	reboot -x
	sh -c "echo last words; poweroff"' >"$work/out" 2>&1

check 'reboot works from a script, and does not return' \
	same "$(grep -E 'rebooting|went on' "$work/out")" rebooting
check 'localhost and the host name answer' same "$(grep -c '^reached' "$work/out")" 2
check 'folders and devices have their usual modes' same "$(grep ^/ "$work/out" | xargs)" \
	'/tmp 1777 /var/tmp 1777 /dev/null 666 /dev/ptmx 666 /dev/fuse 666'
check 'a user has a name, and so has the host' has '^user nobody@telemark$' "$work/out"
check 'a user can write to the usual folders' same "$(grep -c '^wrote' "$work/out")" 4
check 'a user cannot write to /etc' has 'kept out of /etc' "$work/out"
check 'a user can open /dev/stdout' has '^reopened' "$work/out"
check 'a user can flush' has 'user flushed' "$work/out"
check 'a user cannot reboot, and is told so' has 'reboot: Operation not permitted' "$work/out"
check 'lines keep their order in one place' \
	same "$(grep ^line "$work/out")" "$(printf 'line %s\n' {1..20}' '{out,err})"
check 'six flushes at once all return' same "$(grep -c '^flushed' "$work/out")" 6
check 'reboot refuses an unknown flag' has '^usage: reboot' "$work/out"
check 'poweroff works from a script, after its output' has '^last words' "$work/out"
check 'an early power-off fails' has 'powered off before the command ended' "$work/out"
finish

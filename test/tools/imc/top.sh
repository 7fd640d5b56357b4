#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# imc top in a real terminal: tmux, around a guest's shell.

. test/support/helpers.sh

terminal() {
	tmux -u -f /dev/null -S "$work/tmux" "$@"
}
trap 'terminal kill-server 2>/dev/null; rm -rf "$work"' EXIT

press() {
	terminal send-keys "$@"
}

# on_screen PATTERN...: one picture has them all, or with "!" before one lacks it.
on_screen() {
	local pattern
	terminal capture-pane -p >"$work/screen" || exit
	for pattern; do
		case $pattern in
		!*) ! grep -qE -- "${pattern#!}" "$work/screen" ;;
		*) grep -qE -- "$pattern" "$work/screen" ;;
		esac || return
	done
}

# Each step builds on the last, so the test ends at a picture that never comes.
shows() {
	eventually on_screen "$@" && return
	printf 'never saw: %s\n' "$*" | cat - "$work/screen" | note
	exit 1
}

prompt='^telemark:.*#$'

run() {
	shows "$prompt"
	press -l "clear; $1"
	press Enter
}

coloured() {
	terminal capture-pane -pe | grep -q $'\e\\[[0-9;]*m'
}

colourless() {
	shows "$@" && ! coloured
}

# The view ran under "watched", and has left no trace.
given_back() {
	shows '^status 0, modes kept$' '!A full bar' "$prompt" &&
		same "$(terminal display -p '#{alternate_on} #{cursor_flag}')" '0 1'
}

cat >"$work/watched" <<'END'
#!/bin/sh
before=$(stty -g)
imc top -I 200
status=$?
[ "$(stty -g)" = "$before" ] && echo "status $status, modes kept"
END
chmod +x "$work/watched"

# behind COMMAND: suspend the view, and have COMMAND run once it is back.
behind() {
	press C-z
	shows Stopped '!A full bar'
	run "(until stty -F \$tty | grep -q -- -icanon; do usleep 50000; done; $1) & fg %?imc"
}

terminal new-session -d -x 100 -y 30 env TERM=xterm \
	"$telemark" --shell --chips 2 --timeout 900 --file "$work/watched" "$@"

# On a busy host Linux remarks on slow timers, which would spoil a prompt that we wait for.
shows '^telemark:.*#'
press 'dmesg -n 1; clear' Enter

rate=' +[0-9.]+ ?[kMG]?/s  '
# shellcheck disable=SC2016 # for the guest
run 'tty=$(tty); cpu=/sys/devices/system/cpu/cpu3/online; imc top -I 200'
check 'each chip has a bar and a history of reads and of writes' shows \
	'^chip 0  reads .*B/s  (▆|·)+  +(▁|▂|▃|▄|▅|▆|▇)+$' '^chip 1  writes .*B/s  (▆|·)'
check 'a core has its rate and its split' shows "^chip .  core .$rate.*% +[0-9]+%$"
check 'the header gives the scale' shows 'A full bar is [0-9.]+ .iB/s of memory, or [0-9.]+ [MG]/s'
check 'the view is in colour' coloured
check "the view fills the terminal's width" shows '^ {23}rate.{61}user kernel$'

# As a kernel's messages do, this covers a label, fills a blank row and scrolls. The title comes last.
printf '\e[6;1Hstray\e[20;1H\e[31mstray\e[30;1H\n\e]2;written\a' >"$(terminal display -p '#{pane_tty}')"
is_wiped() {
	[ "$(terminal display -p '#{pane_title}')" = written ] &&
		on_screen '^imc top  memory' '^chip 0  writes' '!stray'
}
check "another program's text does not stay in the view" eventually is_wiped

behind "stty -F \$tty rows 10 cols 60"
check 'after Ctrl-Z and a resize it fits, and counts the hidden rows' shows \
	'^Hidden: 0 above, 3 below' '^ {23}rate.{21}user kernel$' '!chip 1  core'
press Down
check 'Down scrolls by a row' shows '^Hidden: 1 above, 2 below' '!chip 0  read'
press End
check 'End shows the last core' shows '^Hidden: 3 above, 0 below' '^chip 1  core 1'

behind "echo 0 >\$cpu; stty -F \$tty rows 30 cols 100"
check 'an offline core is not available, with the reason' shows \
	'^chip 1  core 1 +not available: it is offline$' '!Hidden'
behind "echo 1 >\$cpu; taskset 8 workload loop 100000000000 & echo \$! >load"
check 'a core that returns is counted again' shows "^chip 1  core 1$rate.* (9[0-9]|100)% +[0-9]+%$"
press s
busiest_is_first() {
	on_screen 's in order' && grep -m1 '^chip .  core' "$work/screen" | grep -q '^chip 1  core 1'
}
check 's puts the busiest core first' eventually busiest_is_first
press q

# shellcheck disable=SC2016 # for the guest
run 'kill $(cat load); NO_COLOR=1 watched'
check 'NO_COLOR leaves the bars and takes the colour' colourless '^chip 1  reads .*(▆|·)' 'q quit' '▒ kernel'
press q
check 'q gives the terminal back' given_back

run 'LANG=C sh -c "trap : INT; . /bin/watched"'
check 'a locale without UTF-8 gets ASCII' shows '^chip 1  reads .*B/s  [#.]+ ' 'q quit' '![^ -~]'
press C-c
check 'Ctrl-C gives the terminal back' given_back

# shellcheck disable=SC2016 # for the guest
run '(until stty -F $tty | grep -q -- -icanon; do usleep 50000; done; kill $(pidof imc)) & echo ending; watched'
shows '^ending$'
check 'SIGTERM gives the terminal back' given_back

# BusyBox refuses 0, which is what this becomes in the kernel's 16 bits.
run 'stty rows 65536 cols 65536; imc top -I 200'
shows '^ {23}rate.{41}user kernel$' 'q quit'
check 'with no size it takes 80x24' same "$(grep -n 'q quit' "$work/screen" | cut -d: -f1)" 24
press q

run 'imc top -I 200 | head -n 15 | cat -v'
check 'a pipe gets plain lines' shows '^From 0.00 s to' '^chip 1 +memory read' '!\^\[' "$prompt"

finish

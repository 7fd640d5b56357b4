#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Follow the manual as a reader would, in a copy of the checkout: examples.sh [PAGE]
# With no page, it takes them all, and leaves out the blocks that are marked slow.
# doc/work-on-telemark.md explains the marks.
. test/support/helpers.sh

if (($#)); then
	pace=slow pages=("$1")
else
	# The page on working on Telemark changes the checkout, and comes last.
	pace=quick pages=(README.md doc/reference/*.md doc/*.md)
fi
tree=$work/checkout blocks=$work/blocks

# What is built comes along with its times, so that make has little to do.
copy_checkout() {
	mkdir -p "$tree/build" &&
		cp -a Makefile ./*.md LICENSE core doc external hw include libfdt test "$tree" &&
		find "$build/" -mindepth 1 -maxdepth 1 ! -name test-logs ! -name skiboot ! -name fuzz \
			-exec cp -a -t "$tree/build" {} +
}

# "make check" is what runs this test, so it is only planned.
# shellcheck disable=SC2317 # the examples call it
make() {
	if [[ $* == check ]]; then
		command make --dry-run check >/dev/null
	else
		command make "$@"
	fi
}
export -f make

# Hide what differs from run to run: measured figures, counter pages and the calling thread.
without_figures() {
	sed -E 's/[0-9.]+ ([KMG]i)?B/N/g; s/[0-9]+\.[0-9]+/N/g
		s/(cpu |address=|page=|PDBAR .*<- )0x[0-9a-f]+/\1N/g; s/ +/ /g; s/^ //' "$1"
}

# runs BLOCK: each of its commands succeeds. Nothing outlives it.
runs() {
	# shellcheck disable=SC2016 # the inner shell expands them
	capture env -C "$tree" bash -e -o pipefail \
		-c 'trap "jobs -p | xargs -r kill 2>/dev/null || true; wait" EXIT; . "$0"' "$1"
	((status == 0)) && return
	tail -n 20 "$1" "$work/out" "$work/err" | note
	return 1
}

# A reader may have added lines at the same places, so only a hunk's last line has to match.
applies() {
	awk -F '[ ,]' '/^@@/ { print "@@", $2 - 1 "," $3 - 1, "+" $4 + 1 "," $5 - 1, "@@"; getline; next } 1' \
		"$1" >"$work/patch"
	capture git -C "$tree" apply --unidiff-zero "$work/patch"
	same "$status" 0 || { note <"$work/err" && false; }
}

# prints FILE: the last example printed each of these lines.
prints() {
	same "$(without_figures "$1" | grep -vxFf <(without_figures "$work/out"))" '' && return
	tail -n 40 "$work/out" | note
	return 1
}

# For a block that cannot be run: it is valid shell, and our programs have the flags that it gives.
is_plausible() {
	local program command rest flag
	bash -n "$1" || return
	while read -r program command rest; do
		[[ $command != -* ]] || rest="$command $rest" command=
		"$program" ${command:+"$command"} --help >"$work/help" || return
		for flag in $rest; do
			[[ $flag != --* ]] || has " $flag([ =[]|$)" "$work/help" || return
		done
	done < <(sed -e :a -e '/\\$/{N; s/\\\n//; ba}' "$1" |
		sed -nE "s/['#].*//; s/^(sudo |[A-Z_]+=[^ ]+ )?((telemark|imc|imc-rdma) .*)/\2/p")
}

# follow PAGE LINE KIND MARK
follow() {
	local place=$1:$2 block=$blocks/$2

	case $pace,$3,$4 in
	quick,diff,slow) ;;
	quick,sh,slow) check "$place: the commands are well formed" is_plausible "$block" ;;
	*,diff,) check "$place: the change applies" applies "$block" ;;
	*,sh, | *,sh,slow)
		check "$place: the commands succeed" runs "$block"
		[[ ! -e $block.shown ]] || check "$place: they print what is shown" prints "$block.shown"
		;;
	*,sh,needs-hardware | *,sh,needs-root | *,sh,needs-hosts | *,sh,needs-terminal | *,sh,needs-source)
		check "$place: the commands are well formed" is_plausible "$block"
		;;
	*) check "$place: '$4' is a mark for a $3 block" false ;;
	esac
}

mkdir "$work/home"
copy_checkout || bail_out 'cannot copy the checkout'
export TELEMARK_CACHE=${TELEMARK_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/telemark}
export HOME=$work/home PATH=$tree/build:$PATH

for page in "${pages[@]}"; do
	rm -rf "$blocks" && mkdir "$blocks"
	awk -v into="$blocks" -f test/manual/blocks.awk "$page" >"$work/list" || bail_out "cannot read $page"
	while read -r -u 3 line kind mark; do
		follow "$page" "$line" "$kind" "$mark"
	done 3<"$work/list"
done
finish

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Do what a new user does, in a fresh minimal Debian with only git and make:
# fresh-host.sh SUITE root|sudo security|no-security GOAL...
#
# It needs root, and tests the files of the checkout that git does not ignore.
set -u
. external/selftest/tap.sh
# shellcheck source=external/setup/private-apt.sh
. external/setup/private-apt.sh

suite=$1 user=$2 sources=$3 goals=("${@:4}")
checkout='/srv/my work'

((EUID == 0)) || bail_out 'making a Debian system needs root'
work=$(mktemp -d) || exit
trap 'rm -rf --one-file-system "$work"' EXIT
root=$work/root

# inside COMMAND...: not by chroot, which forbids the user namespaces of some tests.
inside() {
	# shellcheck disable=SC2016
	unshare --mount --pid --fork --kill-child sh -ec '
		mount --bind "$0" "$0" && cd "$0"
		mount -t proc proc proc && mount --rbind /dev dev && mount --rbind /sys sys
		pivot_root . mnt && cd / && umount -l /mnt
		"$@"' "$root" env -i HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin \
		${http_proxy:+"http_proxy=$http_proxy"} "$@"
}

as_user() {
	local become=()
	[[ $user == root ]] || become=(runuser -u user --)
	inside "${become[@]}" env -C "$checkout" "$@" >"$work/log" 2>&1 && return
	tail -n 150 "$work/log" | note
	return 1
}

create_system() {
	local packages=git,make
	[[ $user == root ]] || packages+=,sudo
	debootstrap --variant=minbase --include="$packages" "$suite" "$root" \
		"$(main_mirrors | head -n 1)" >"$work/log" 2>&1 || return
	cp /etc/hosts /etc/resolv.conf "$root/etc"
	[[ $sources != security ]] ||
		echo "deb $(security_mirrors | head -n 1) $suite-security main" \
			>>"$root/etc/apt/sources.list"

	mkdir "$root$checkout"
	git ls-files -z --cached --others --exclude-standard |
		xargs -0 cp --parents -t "$root$checkout"
	if [[ $user == sudo ]]; then
		echo 'user ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/user"
		inside useradd --create-home user && inside chown -R user: "$checkout" || return
	fi
	as_user git init --quiet
}

shows_counts() {
	grep -qE '^ +sort +[1-9][0-9,]+ +[1-9]' "$work/log"
}

try_run() {
	check "$suite: make run succeeds" as_user make run
	check "$suite: make run shows counts" shows_counts
	check "$suite: the first make run prints under 50 lines" test "$(wc -l <"$work/log")" -lt 50
}

try_install() {
	check "$suite: make install succeeds" as_user make install PREFIX=/tmp/prefix
	as_user /tmp/prefix/bin/telemark
	check "$suite: the installed launcher shows counts" shows_counts
}

try_deb() {
	check "$suite: make deb succeeds" as_user make deb
	# shellcheck disable=SC2016
	check "$suite: apt installs the package" \
		inside sh -c 'apt-get install -y "$0"/build/telemark_*.deb >/dev/null 2>&1' "$checkout"
	as_user /usr/bin/telemark
	check "$suite: the packaged launcher shows counts" shows_counts
}

try_check() {
	check "$suite: make check succeeds" as_user make -j"$(nproc)" check
	grep -E 'SKIP|^[0-9]+ passed' "$work/log" | note
}

create_system || {
	tail "$work/log" | note
	bail_out "cannot create a Debian $suite"
}
for goal in "${goals[@]}"; do
	"try_$goal"
done
finish

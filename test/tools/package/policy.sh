#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# What Debian's own checkers say of the two packages.
set -u
. test/support/helpers.sh

passes() {
	"$@" >"$work/out" 2>&1 && return
	note <"$work/out"
	return 1
}

# was_built_using PACKAGE SOURCE...
was_built_using() {
	same "$(dpkg-deb --field "$1" Built-Using | sed -E 's/ \(= [0-9][^ )]*\),?//g')" "${*:2}"
}

# Each source in Built-Using is credited, and each path in the copyright file is the package's.
copyright_fits() {
	local name tree source
	name=$(dpkg-deb --field "$1" Package) tree=$work/$name/usr
	dpkg-deb --extract "$1" "$work/$name"
	xargs -d '\n' <"$tree/share/doc/$name/copyright" | tr -s ' ' >"$work/credits"
	for source in $(dpkg-deb --field "$1" Built-Using | sed 's/([^)]*),\?//g'); do
		has "source package $source\)" "$work/credits" || return
	done
	# shellcheck disable=SC2046 # they are patterns
	(cd "$tree" && passes ls -d $(sed -n 's/^Files: //p' "share/doc/$name/copyright" | tr ' ' '\n' | grep /))
}

# For a moment, install.sh puts an older one there.
host=$(printf '%s\n' "$build"/telemark_*.deb | sort -V | tail -n 1)
tools=$(echo "$build"/telemark-tools_*.deb)

for package in "$host" "$tools"; do
	check "lintian finds no error in ${package##*/}" passes lintian --no-cfg --fail-on error "$package"
	check 'its copyright file fits it' copyright_fits "$package"
done
check 'telemark names the sources of its static libraries' \
	was_built_using "$host" device-tree-compiler glibc json-c libevent mbedtls xz-utils
check 'so does telemark-tools' was_built_using "$tools" glibc json-c libevent mbedtls

# The threshold is in tenths, and is itself allowed.
for unit in "$work"/telemark-tools/usr/lib/systemd/system/*; do
	check "${unit##*/} has an exposure under 4" \
		passes systemd-analyze security --offline=true --threshold=39 "$unit"
done
finish

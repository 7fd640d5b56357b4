# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# Notice that a file in a folder of the cache has gone or changed. Every start of the
# launcher checks, so it compares names, types and sizes, and reads the files only if
# one was written since they were last read. A copy of the cache passes.

inventory=.inventory
checksums=$inventory-checksums

list_contents() {
	LC_ALL=C find "$1/" -mindepth 1 -type d -printf 'd 0 %P\0' -o \
		! -name "$inventory*" -printf '%y %s %P\0' | LC_ALL=C sort -z
}

# MD5 is fast, and good enough against accidents.
take_inventory() (
	cd "$1" || exit
	rm -f $inventory
	find . -type f ! -name "$inventory*" -exec md5sum {} + >$checksums
	list_contents . >$inventory-new
	mv $inventory-new $inventory
)

first_missing() {
	list_contents "$1" 2>/dev/null | LC_ALL=C comm -z -23 "$1/$inventory" - 2>/dev/null |
		tr '\0' '\n' | sed -n '1s/^. [0-9]* //p'
}

first_rewritten() (
	local report
	cd "$1" || exit
	[[ $(find . -type f ! -name "$inventory*" \( -newer $inventory -o -cnewer $inventory \) \
		-print -quit 2>/dev/null) ]] || return 0
	if report=$(LC_ALL=C md5sum --check --quiet $checksums 2>/dev/null); then
		touch $inventory 2>/dev/null
	else
		sed -n '1 { s/^\.\///; s/: FAILED.*//; p }' <<<"${report:-$checksums}"
	fi
)

# is_intact FOLDER: if it is not, $damaged names a file. Added files do no harm.
is_intact() {
	damaged=$inventory
	[[ -s $1/$inventory && -r $1/$inventory ]] || return
	damaged=$(first_missing "$1") || true
	[[ $damaged ]] || damaged=$(first_rewritten "$1") || true
	[[ ! $damaged ]]
}

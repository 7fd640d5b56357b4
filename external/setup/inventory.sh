# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# Notice that a file in a folder of the cache has gone or changed. Every start of the
# launcher checks, so it compares names, types and sizes only if something has changed since
# the last check, and reads the files only if one was written. A copy of the cache passes.

inventory=.inventory
checksums=$inventory-checksums
# The device and inode of the folder that was last checked. A copy has others.
place=$inventory-place

list_contents() {
	LC_ALL=C find "$1/" -mindepth 1 -type d -printf 'd 0 %P\0' -o \
		! -name "$inventory*" -printf '%y %s %P\0' | LC_ALL=C sort -z
}

# The pause lets the file system's clock move on, so that any later change is newer.
mark_as_checked() {
	! { stat -c %d:%i "$1/" >"$1/$place" && touch "$1/$inventory"; } 2>/dev/null || sleep 0.02
}

# MD5 is fast, and good enough against accidents.
take_inventory() (
	cd "$1" || exit
	rm -f $inventory
	find . -type f ! -name "$inventory*" -exec md5sum {} + >$checksums
	list_contents . >$inventory-new
	mv $inventory-new $inventory
	mark_as_checked .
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
	report=$(LC_ALL=C md5sum --check --quiet $checksums 2>/dev/null) ||
		sed -n '1 { s/^\.\///; s/: FAILED.*//; p }' <<<"${report:-$checksums}"
)

# Removing a file changes its folder, so one pass shows that nothing has happened since the last check.
is_untouched() {
	local checked found
	read -r checked 2>/dev/null <"$1/$place" &&
		found=$(find "$1/" -samefile "$1/" -printf %D:%i , ! -name "$inventory*" \
			\( -newer "$1/$inventory" -o -cnewer "$1/$inventory" \) -print -quit 2>/dev/null) &&
		[[ $found == "$checked" ]]
}

# is_intact FOLDER: if it is not, $damaged names a file. Added files do no harm.
is_intact() {
	damaged=$inventory
	[[ -s $1/$inventory && -r $1/$inventory ]] || return
	! is_untouched "$1" || return 0
	damaged=$(first_missing "$1") || true
	[[ $damaged ]] || damaged=$(first_rewritten "$1") || true
	[[ ! $damaged ]] || return
	mark_as_checked "$1"
}

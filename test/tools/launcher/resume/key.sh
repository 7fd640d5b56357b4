#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Each input of a saved guest, changed in turn, leads to a new boot, which the next run resumes.
. test/support/helpers.sh
. test/support/own-cache.sh

use_own_cache "$work/cache"
copy=$work/build
mkdir "$copy"
cp -a "$build"/{telemark,telemark.lid,imc-engine.so,imc-catalog,guest,setup} "$copy"
: >"$work/boots"

run() {
	"$copy/telemark" --cores 1 --cmd "$name_boot" "$@" 2>"$work/err" </dev/null || note <"$work/err" >&2
}

boots_anew() {
	local boot
	# The plain image must stay in the store, so that it is there to be wrongly resumed.
	(($# == 0)) || run >/dev/null
	boot=$(run "$@")
	[[ $boot ]] && lacks "^$boot" "$work/boots" && same "$(run "$@")" "$boot" || return
	echo "$boot" >>"$work/boots"
}

# Makes a file of the cache the test's own, with a byte more, and has set-up accept it.
change_download() (
	local folder
	folder=$("$copy/setup/fetch" "$1") || exit
	cp -a --reflink=auto "$folder/" "$work/changed" && rm "$folder" && mv "$work/changed" "$folder" &&
		head -c 4 /dev/zero >>"$folder/$2" || exit
	# shellcheck source=external/setup/inventory.sh
	. "$copy/setup/inventory.sh"
	take_inventory "$folder"
)

check 'the first run boots' boots_anew
for flag in --machine=powernv10 --chips=2 --cores=2 --threads=2 --mem=1G --qemu=latest --kernel=6.1 \
	--engine=0 --engine-options=posting=real --deep-stop --htm-values=ibm; do
	check "so does one with $flag" boots_anew "$flag"
done

head -c 65536 /dev/zero >"$work/flash"
check 'and one with a flash' boots_anew --pnor "$work/flash"
printf x | dd of="$work/flash" conv=notrunc status=none
check 'and one after a change of the flash' boots_anew --pnor "$work/flash"

for file in telemark telemark.lid imc-engine.so guest/etc/filesystems; do
	echo >>"$copy/$file"
	check "and one after a change of $file" boots_anew
done
for download in kernel-6.12:vmlinux guest:base.cpio qemu-10.0:usr/bin/qemu-system-ppc64; do
	change_download "${download%:*}" "${download#*:}" || bail_out "cannot change $download"
	check "and one after a change of $download" boots_anew
done

touch "$copy"/telemark*
check 'a new date alone does not' same "$(run)" "$(tail -n 1 "$work/boots")"
check 'all those images took at most 2 GiB' test "$(du -sm "$store" | cut -f 1)" -le 2048
finish

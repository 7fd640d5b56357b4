# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# What the catalog tool's tests share. They run in a scratch folder that holds
# the built-in catalogs as p9.dts and p10.dts, and dtc's blobs of them.
. test/support/helpers.sh

program=$(realpath "$build/imc-catalog") || exit
for n in 9 10; do
	cp "hw/catalogs/power$n.dts" "$work/p$n.dts" || exit
	dtc -q -o "$work/p$n.dtb" "$work/p$n.dts" || exit
done
cd "$work" || exit

tool() {
	"$program" "$@"
}

# ends STATUS TEXT ARGUMENT...: the tool prints TEXT, and exits with STATUS.
ends() {
	tool "${@:3}" >said 2>&1
	same $? "$1" && grep -qF -- "$2" said && return
	note <said
	return 1
}

# query FILE FILTER: what jq finds in the listing.
query() {
	tool list --json "$1" | jq -r "$2"
}

# amend SOURCE: writes POWER9's catalog, with SOURCE after it, to amended.dts.
amend() {
	printf '%s\n' "$1" | cat p9.dts - >amended.dts
}

# flip FILE OFFSET BITS
flip() {
	local byte
	byte=$(od -An -tu1 -j "$2" -N1 "$1")
	printf %b "\\x$(printf %x $((byte ^ $3)))" |
		dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

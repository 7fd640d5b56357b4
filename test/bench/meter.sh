# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
# shellcheck disable=SC2154 # bench and work come from run
#
# For sections that boot a firmware under meter.c.

QEMU_FOLDER=$("$BUILD/setup/fetch" qemu-10.0)
export QEMU_FOLDER
vmlinux=$("$BUILD/setup/fetch" kernel-6.12)/vmlinux

image_of() {
	case $1 in
	port) echo "$BUILD/skiboot/big/skiboot.lid" ;;
	skiboot) echo "$QEMU_FOLDER/usr/share/qemu/skiboot.lid" ;;
	*) echo "$BUILD/telemark.lid" ;;
	esac
}

# metered PLUGIN_OPTIONS FLAG...: run the launcher. The meter writes $work/report
# and $work/tree.
metered() {
	rm -f "$work/report" "$work/tree"
	"$BUILD/telemark" --engine 0 "${@:2}" --qemu-arg -plugin --qemu-arg \
		"$BUILD/bench/meter.so,report=$work/report,tree=$work/tree$1" \
		>"$work/console" 2>&1 </dev/null ||
		die "telemark ${*:2} failed: $(tail "$work/console")"
}

# keep SIDE PREFIX: record the last report, with PREFIX before the name of each metric.
keep() {
	sed "s/^/$2-/" "$work/report" | record "$1"
}

# boot_to_kernel FLAG...
boot_to_kernel() {
	metered ,until=payload --payload "$vmlinux" "$@"
}

# measure_boot SIDE PREFIX FLAG...: boot without the engine model and then with it,
# and record the second under PREFIX-live. Without the model no nest microcode
# answers, and Telemark sleeps 200 ms for it, which would swamp the wall time.
measure_boot() {
	boot_to_kernel "${@:3}"
	keep "$1" "$2"
	[[ $* != *--catalog* ]] || require_flash_catalog
	boot_to_kernel "${@:3}" --engine 1
	keep "$1" "$2-live"
	[[ $* != *--catalog* ]] || require_flash_catalog
}

# repeat_calls FLAG...
repeat_calls() {
	metered '' --payload "$BUILD/client/repeat-little.elf" "$@"
}

# generate_catalog NAME EVENTS NEST_UNITS
generate_catalog() {
	"$BUILD/bench/make-catalog" "$2" "$3" 1 >"$work/$1.dtb"
}

# A boot that fell back to another catalog, or to none, would look cheap.
require_flash_catalog() {
	fdtget "$work/tree" /imc-counters version-id >/dev/null ||
		die "the catalog in flash was not used: $(tail "$work/console")"
	! grep 'built-in catalog' "$work/console" >&2 || die 'the catalog in flash was refused'
}

# extra SIDE METRIC OTHER: print by how much the first median exceeds the second.
extra() {
	local with without
	with=$(summary "$1" "$2")
	without=$(summary "$1" "$3")
	awk "BEGIN { print ${with% *} - ${without% *} }"
}

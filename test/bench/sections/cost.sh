# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
# shellcheck disable=SC2154 # bench and work come from ../run
#
# Telemark beside QEMU's skiboot, on the same machine, kernel and flash.

# shellcheck source=test/bench/meter.sh
. "$bench/meter.sh"

# choose_catalog IBM_FILE EVENTS NEST_UNITS
choose_catalog() {
	if [[ ${IMC_CATALOGS:-} ]]; then
		catalog=$IMC_CATALOGS/$1 origin="IBM's catalog"
	else
		generate_catalog full "$2" "$3"
		catalog=$work/full.dtb origin='a generated catalog'
	fi
}

# The OCC's common area is, like a HOMER, no memory of the firmware's own.
reserved_kib() {
	local node high low bytes=0
	for node in $(fdtget -l "$work/tree" /reserved-memory); do
		[[ $node != *homer* && $node != *occ-common* ]] || continue
		read -r _ _ high low < <(fdtget -t u "$work/tree" "/reserved-memory/$node" reg)
		bytes=$((bytes + (high << 32) + low))
	done
	echo $((bytes / 1024))
}

measure_once() {
	local image
	image=$(image_of "$1")
	echo "image $(($(stat -Lc %s "$image") / 1024))" | record "$1"
	metered '' --machine "$machine" --bios "$image" --catalog "$catalog" \
		--cmd 'perf stat -a -e core_imc/event=0x20/ true'
	keep "$1" linux
	echo "ram $(reserved_kib)" | record "$1"
}

measure() {
	local flags=(--machine "$machine" --bios "$(image_of "$1")")

	boot_to_kernel "${flags[@]}"
	keep "$1" bare
	flags+=(--qemu "$bench/qemu-with-defaults")
	boot_to_kernel "${flags[@]}" --catalog "$work/least.dtb"
	require_flash_catalog
	keep "$1" least
	boot_to_kernel "${flags[@]}" --catalog "$catalog"
	require_flash_catalog
	keep "$1" full
}

generate_catalog least 1 0
for machine in powernv9 powernv10; do
	case $machine in
	powernv9) choose_catalog 81E00612.4E0200.dts 479 41 ;;
	powernv10) choose_catalog 81E00612.800200.dts 182 57 ;;
	esac
	forget
	interleave measure Telemark skiboot
	for side in Telemark skiboot; do
		measure_once $side
		repeat_calls --machine $machine --bios "$(image_of $side)" --catalog "$catalog"
		keep $side client
		for metric in boot-million boot-ms; do
			echo "catalog-$metric $(extra $side full-$metric least-$metric)" | record $side
		done
	done

	table "$machine, 2 cores, $origin: instructions and sizes" Telemark skiboot
	row 'Core START' linux-start-instructions 1/3 1/4
	row 'Core STOP' linux-stop-instructions 1/3 1/4
	row 'Core INIT' linux-init-instructions 1/2
	row 'Boot, no flash, no PCI, M' bare-boot-million 1/10
	row 'Boot, devices and catalog, M' full-boot-million 1/15
	difference_row '  the catalog alone, M' catalog-boot-million
	row 'Image, KiB' image 1/10
	row 'RAM kept from Linux, KiB' ram 1/20

	table "$machine: wall time" Telemark skiboot
	row 'Core START, us' client-start-us
	row 'Core STOP, us' client-stop-us
	row 'Core INIT, us' client-init-us
	row 'Boot, no flash, no PCI, ms' bare-boot-ms
	row 'Boot, devices and catalog, ms' full-boot-ms
	difference_row '  the catalog alone, ms' catalog-boot-ms
done

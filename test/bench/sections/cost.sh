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

# HOMERs and the common area belong to the OCCs (on-chip controllers), so they
# do not count as the firmware's memory.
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

	measure_boot "$1" bare "${flags[@]}"
	flags+=(--qemu "$bench/qemu-with-defaults")
	measure_boot "$1" least "${flags[@]}" --catalog "$work/least.dtb"
	measure_boot "$1" full "${flags[@]}" --catalog "$catalog"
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
		for metric in boot-million live-boot-ms; do
			echo "catalog-$metric $(extra $side full-$metric least-$metric)" | record $side
		done
	done

	table "$machine, 2 cores, $origin: instructions and sizes" Telemark skiboot
	row 'Core START' linux-start-instructions 1/5
	row 'Core STOP' linux-stop-instructions 1/5
	row 'Core INIT' linux-init-instructions 1/2
	row 'Boot, no flash, no PCI, M' bare-boot-million 1/10
	row 'Boot, devices and catalog, M' full-boot-million 1/15 1/30
	difference_row '  the catalog alone, M' catalog-boot-million
	row 'The same boot, nest live, M' full-live-boot-million 1/15
	row 'Image, KiB' image 1/10
	row 'RAM kept from Linux, KiB' ram 1/20

	if [[ -f $(image_of port) ]]; then
		measure_once port
		table "$machine: skiboot with Telemark's IMC, in instructions" port skiboot
		row 'Core START' linux-start-instructions 1.1
		row 'Core STOP' linux-stop-instructions 1.1
		row 'Core INIT' linux-init-instructions 1.5
	else
		echo "skiboot with Telemark's IMC is not measured, as its source could not be fetched"
	fi

	table "$machine: wall time; the boots have live nest microcode, except the last" Telemark skiboot
	row 'Core START, us' client-start-us
	row 'Core STOP, us' client-stop-us
	row 'Core INIT, us' client-init-us
	row 'Boot, no flash, no PCI, ms' bare-live-boot-ms
	row 'Boot, devices and catalog, ms' full-live-boot-ms
	difference_row '  the catalog alone, ms' catalog-live-boot-ms
	row 'The same, no microcode, ms' full-boot-ms
done

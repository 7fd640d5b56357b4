#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# What the launcher's own devices do not use: a host bridge on the second chip, a bridge behind it,
# wired interrupts, and DMA with and without the bypass. pci.sh MACHINE
. test/support/helpers.sh

head -c 2M /dev/urandom >"$work/data"
flags=()
add() {
	flags+=(--qemu-arg="$1" --qemu-arg="$2")
}
if [[ $1 == powernv11 ]]; then
	# It has its bridges only together with one of the launcher's devices.
	flags=(--share-ro "$work") root=pcie.7
else
	root=root
	add -device pnv-phb,id=phb,chip-id=1,index=1
	add -device pnv-phb-root-port,id=root,bus=phb
fi
add -device pcie-pci-bridge,id=bridge,bus=$root,addr=0.0,multifunction=on
for disk in wired:bus=bridge,addr=3.0,vectors=0 messaged:bus=$root,addr=0.1; do
	add -blockdev "file,node-name=${disk%%:*},read-only=on,filename=$work/data"
	add -device "virtio-blk-pci,drive=${disk%%:*},disable-legacy=on,iommu_platform=on,${disk#*:}"
done

for dma in bypass nobypass; do
	capture "$telemark" --machine "$1" --chips 2 --cores 1 --append "iommu=$dma" "${flags[@]}" --cmd '
		modprobe -a virtio_pci virtio_blk
		md5sum /dev/vda /dev/vdb
		cat /proc/interrupts /sys/bus/pci/devices/*/resource
		dmesg'
	check "both disks are read whole with iommu=$dma" \
		same "$(grep -c "^$(md5sum <"$work/data" | cut -c 1-32) " "$work/out")" 2
	check "Linux warns of nothing with iommu=$dma" \
		lacks 'WARNING|OPAL error|[Ff]ailed to (conf|map|set)' "$work/out"
	[[ $dma == nobypass ]] || check 'the bypass is used' has 'Enabling 64-bit DMA bypass' "$work/out"
done
check 'a wired interrupt arrives through a bridge' has ' [1-9][0-9]* .*XIVE-IRQ .*Level +virtio' "$work/out"
check 'a message interrupt arrives' has ' [1-9][0-9]* .*MSI.*virtio.-req' "$work/out"
check 'a device lies in the 64-bit window' has '^0x0006[01][04][0-5][0-9a-f]{9} ' "$work/out"
finish

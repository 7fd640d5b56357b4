#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# One plugin file, without the launcher, in each QEMU that we can fetch and in a
# mock of the others.
. test/support/helpers.sh

build=${BUILD:-build}
plugin=$build/imc-engine.so

# mock RELEASE OLDEST_API NEWEST_API [LOADER]
mock() {
	LC_ALL=C sed "s/version XXXXXXXX/version $(printf %-8s "$1")/" \
		"$build/test/mock-qemu" >"$work/qemu"
	chmod +x "$work/qemu"
	capture "${@:4}" "$work/qemu" "$2" "$3" "$plugin" "$work/ram"
}

# The model saw the SCOM write, and had the code translated anew for it.
mock_runs() {
	mock "$@"
	ended 0 'chip 0 nest: HOMER at 0x400000' &&
		same "$(xargs <"$work/out")" 'loads are ignored loads are watched'
}

# refused TEXT: in one line of the model's own, with the way out.
refused() {
	ended 1 "imc-engine: $1" && ended 1 '--qemu 10.0' && ended 1 '--engine 0' &&
		same "$(grep -c ^imc-engine: "$work/err")" 1
}

# real QEMU: the command from doc/reference/model-rules.md, with a client that counts.
real() {
	local folder
	folder=$("$build/setup/fetch" "qemu-$1") || return
	rm -f "$work/ram"
	capture timeout 120 "$folder/qemu-system-ppc64" -M powernv9,memory-backend=ram \
		-smp 4,cores=2,threads=2 -nodefaults -display none -serial stdio \
		-device ipmi-bmc-sim,id=bmc -device isa-ipmi-bt,bmc=bmc,irq=10 \
		-object "memory-backend-file,id=ram,size=2G,mem-path=$work/ram,share=on" \
		-plugin "$plugin,ram=$work/ram" \
		-bios "$build/telemark.lid" -kernel "$build/client/misuse-little.elf"
}

real_counts() {
	real "$1" && lacks '^not ok' "$work/out" && grep -q '^1\.\.[1-9]' "$work/out"
}

for qemu in 10.0 latest; do
	check "the model counts in QEMU $qemu without the launcher" real_counts $qemu
done
real 7.2
check 'the model refuses QEMU 7.2 by name' grep -qE '^imc-engine: QEMU 7\.2\.[0-9]+ is too old' "$work/err"

while read -r release oldest newest; do
	check "the model runs in a mock of QEMU $release, with API $newest" \
		mock_runs "$release" "$oldest" "$newest"
done <<-EOF
	9.2.0 2 4
	10.1.0 2 5
	10.2.2 2 5
	11.0.3 2 6
	11.0.92 7 7
	11.1.0 7 7
	12.0.0 7 7
EOF
check 'the model finds the release of a QEMU that is started through ld.so' mock_runs 11.1.0 7 7 \
	"$(readelf -p .interp "$build/test/mock-qemu" | grep -o '/.*')"

mock 9.1.3 2 3
check 'the model refuses the last QEMU before API 4' refused 'QEMU 9.1.3 is too old'
mock 12.1.0 7 8
check 'the model refuses API 8, even if QEMU would accept 7' refused 'QEMU 12.1.0 has plugin API 8'
mock 12.1.0 8 8
check 'the model explains why a QEMU that needs API 8 unloads it' \
	refused 'QEMU 12.1.0 needs another plugin API'
for release in unknown 11 -1.0; do
	mock "$release" 2 4
	check "the model refuses a QEMU whose release is '$release'" \
		refused "cannot tell which QEMU '$work/qemu' is"
done
finish

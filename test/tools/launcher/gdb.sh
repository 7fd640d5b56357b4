#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The command that --gdb prints, pasted into a shell: gdb.sh [big|little], for skiboot with our IMC.
. test/support/helpers.sh

image=$build/telemark.lid symbols=$build/telemark.elf
if (($#)); then
	. test/boot/skiboot/port.sh
	image=$port_build/skiboot/$1/tree/skiboot.lid symbols=${image%.lid}.elf
fi
folder="$work/it's a \"b\\ios\" \$HOME"
mkdir "$folder"
cp "$image" "$folder/a.lid"

capture "$telemark" --bios "$folder/a.lid" --gdb --timeout 1
check 'a firmware with no symbols is pointed out' ended 124 'the firmware has no symbols'

cp "$symbols" "$folder/a.elf"
"$telemark" --bios "$folder/a.lid" --cores 1 --gdb --cmd 'echo c >/proc/sysrq-trigger' 2>"$work/gdb" &
launcher=$!
eventually grep -qs "target remote .*'$" "$work/gdb"
mapfile -t commands < <(grep '^  gdb-multiarch ' "$work/gdb")
socket=$(sed -n "s/.*'target remote \(.*\)'$/\1/p" <<<"${commands[0]}")
check "gdb's socket is in a private folder" same "$(stat -c %a "${socket%/*}")" 700

# debug COMMAND detach|disconnect FUNCTION...: stop in each in turn, and then leave so.
debug() {
	local function steps=()
	for function in "${@:3}"; do
		steps+=(-ex "tbreak $function" -ex continue)
	done
	bash -c "$1 \"\$@\"" gdb --nx --batch -iex 'set remotetimeout 300' "${steps[@]}" -ex "$2"
} &>>"$work/stops"

if [[ ${1:-} == big ]]; then
	debug "${commands[0]}" disconnect opal_imc_counters_probe
	debug "${commands[1]}" detach timc_init
else
	debug "${commands[0]}" detach opal_imc_counters_probe timc_init
fi
check "gdb stops in Linux's IMC driver" has 'breakpoint .*, 0xc0.* in opal_imc_counters_probe ' "$work/stops"
check "gdb stops in the firmware's INIT, and knows its source" \
	has 'breakpoint .*, timc_init \(type=.* at hw/imc/' "$work/stops"
check 'a panic under --gdb is reported' eventually grep -q 'panicked (sysrq.*stays for' "$work/gdb"
check 'a panic under --gdb leaves QEMU running' kill $launcher
wait $launcher 2>/dev/null
check "gdb's socket is removed" test ! -e "${socket%/*}"
finish

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Bad input gets an error that names the cause, and changes nothing.
. test/tools/imc-catalog/common.sh

harmless() {
	rm -rf out && mkdir out && echo old >out/file
	ends 2 "$1" "$2" --output out/file "${@:3}" &&
		same "$(ls -A out) $(cat out/file)" 'file old'
}

refuses() {
	check "$3 refuses $1" harmless "${@:2}"
}

printf '/dts-v1/;\n/ { oops };\n' >syntax.dts
echo '/dts-v1/; / { };' >other.dts
echo '/dts-v1/; / { compatible = "ibm,opal-in-memory-counters"; };' >bare.dts
head -c 500 p9.dtb >short.dtb
head -c 3M /dev/zero >zeros
: >empty
amend '/ { ballast = /incbin/("zeros"); };'
tool pack --flash --output flash power9=p9.dts power10=p10.dts

refuses 'a missing file' 'cannot read absent' pack power9=absent
refuses 'an empty file' 'is empty' pack power9=empty
refuses 'other bytes' 'not device-tree source' pack power9=zeros
refuses 'bad syntax, with its line' 'syntax.dts:2' pack power9=p9.dts power10=syntax.dts
refuses 'another kind of tree' 'not compatible' pack power9=other.dts
refuses 'a catalog without units' 'no units' pack power9=bare.dts
refuses 'a cut blob' 'device tree:' pack power9=short.dtb
refuses 'a catalog over the limit' 'the limit is' pack power9=amended.dts
refuses 'a packed input' 'flash already' pack power9=flash
refuses 'one key twice' 'has a catalog already' pack power9=p9.dts 4e1202=p9.dts
refuses 'an unknown processor' "processor 'power8'" pack power8=p9.dts
refuses 'a bare input' 'PROCESSOR=INPUT' pack p9.dts
refuses 'an unknown level' '--level' pack --level 10 power9=p9.dts
refuses 'an unknown check' '--check' pack --check md5 power9=p9.dts
refuses 'to guess the processor' 'power9, power10; choose' extract flash
refuses 'an absent processor' 'no catalog for 4e0100' extract --processor 4e0100 flash
tool pack --output lone power9=p9.dts
refuses 'a Power11 with nothing to borrow' 'no catalog for power11, only for power9' \
	extract --processor power11 lone
refuses 'to decompile a cut blob' 'device tree:' extract --dts short.dtb

for damage in 20:FFS 4096:IMCC 8300:xz; do
	cp flash damaged && flip damaged "${damage%:*}" 1
	refuses "damaged ${damage#*:}" "${damage#*:}: " extract --processor power9 damaged
done
check 'list shows the sound catalog beside a damaged one' \
	same "$(query damaged '[.catalogs[].error != null] | @csv' 2>/dev/null)" true,false

check 'a full device is an error' ends 2 'No space' extract --output /dev/full p9.dts
check '--force packs other bytes' ends 0 'packed anyway' pack --force --output forced power9=short.dtb
check 'and they come back' cmp short.dtb <(tool extract --output - forced)
amend '&{/mcs01@c8} { /delete-property/ size; };'
check 'pack warns of a unit that would be dropped' \
	ends 0 'will drop mcs01@c8' pack --output warned power9=amended.dts

for command in pack list extract check; do
	check "$command has help" ends 0 "imc-catalog $command [OPTION" "$command" --help
done
check 'there is a version' ends 0 '(Telemark) ' --version
finish

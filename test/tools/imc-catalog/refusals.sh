#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Bad input gets an error that names the cause, and changes nothing.
. test/tools/imc-catalog/common.sh

# harmless REASON COMMAND ARGUMENT...: it is refused, and the output file stays as it was.
harmless() {
	rm -rf folder && mkdir folder && echo old >folder/file
	refuses 2 "$1" tool "$2" --output folder/file "${@:3}" &&
		same "$(ls -A folder) $(cat folder/file)" 'file old'
}

printf '/dts-v1/;\n/ { oops };\n' >syntax.dts
echo '/dts-v1/; / { };' >other.dts
echo '/dts-v1/; / { compatible = "ibm,opal-in-memory-counters"; };' >bare.dts
head -c 500 p9.dtb >short.dtb
head -c 3M /dev/zero >zeros
: >empty
amend '/ { ballast = /incbin/("zeros"); };'
tool pack --flash --output flash power9=p9.dts power10=p10.dts

check 'pack refuses a missing file' harmless 'cannot read absent' pack power9=absent
check 'pack refuses an empty file' harmless 'is empty' pack power9=empty
check 'pack refuses other bytes' harmless 'not device-tree source' pack power9=zeros
check 'pack refuses bad syntax, with its line' \
	harmless 'syntax.dts:2' pack power9=p9.dts power10=syntax.dts
check 'pack refuses another kind of tree' harmless 'not compatible' pack power9=other.dts
check 'pack refuses a catalog without units' harmless 'no units' pack power9=bare.dts
check 'pack refuses a cut blob' harmless 'device tree:' pack power9=short.dtb
check 'pack refuses a catalog over the limit' harmless 'the limit is' pack power9=amended.dts
check 'pack refuses a packed input' harmless 'flash already' pack power9=flash
check 'pack refuses one key twice' harmless 'has a catalog already' pack power9=p9.dts 4e1202=p9.dts
check 'pack refuses an unknown processor' harmless "processor 'power8'" pack power8=p9.dts
check 'a switch refuses a value' harmless 'flash takes no value' pack --flash=0 power9=p9.dts
check 'a second output is refused' harmless 'output can be given only once' pack -o other power9=p9.dts
check 'pack refuses a bare input' harmless 'PROCESSOR=INPUT' pack p9.dts
check 'pack refuses an unknown level' harmless '--level' pack --level 10 power9=p9.dts
check 'pack refuses an unknown check' harmless '--check' pack --check md5 power9=p9.dts
check 'extract refuses to guess the processor' harmless 'power9, power10; choose' extract flash
check 'extract refuses an absent processor' \
	harmless 'no catalog for 4e0100' extract --processor 4e0100 flash
tool pack --output lone power9=p9.dts
check 'extract refuses a Power11 with nothing to borrow' \
	harmless 'no catalog for power11, only for power9' \
	extract --processor power11 lone
check 'extract refuses to decompile a cut blob' harmless 'device tree:' extract --dts short.dtb

for damage in 20:FFS 4096:IMCC 8300:xz; do
	cp flash damaged && flip damaged "${damage%:*}" 1
	check "extract refuses damaged ${damage#*:}" \
		harmless "${damage#*:}: " extract --processor power9 damaged
done
check 'list shows the sound catalog beside a damaged one' \
	same "$(query damaged '[.catalogs[].error != null] | @csv' 2>/dev/null)" true,false

check 'a full device is an error' ends 2 'No space' extract --output /dev/full p9.dts
check '--force packs other bytes' \
	ends 0 'packed anyway' pack --force --output forced power9=short.dtb
check 'bytes packed with --force come back' cmp short.dtb <(tool extract --output - forced)
amend '&{/mcs01@c8} { /delete-property/ size; };'
check 'pack warns of a unit that would be dropped' \
	ends 0 'will drop mcs01@c8' pack --output warned power9=amended.dts

# short_of_memory KIB STATUS TEXT ARGUMENT...
short_of_memory() (
	ulimit -c 0 -v "$1"
	ends "${@:2}"
)

# Whatever runs out first, the status is never that of a signal.
never_aborts() {
	local kibibytes
	for kibibytes in $(seq 16000 4000 120000); do
		(ulimit -c 0 -v "$kibibytes" && timeout 60 "$program" "$@") >said 2>&1
		case $? in
		0 | 2 | 127) ;;
		*) note <said && return 1 ;;
		esac
	done
}

truncate -s 250M sparse
cp p9.dtb large.dtb && truncate -s 250M large.dtb
cp flash large-flash && truncate -s 250M large-flash
check 'a large file of no form is refused unread' short_of_memory 100000 2 'limit of 16 MiB' list sparse
check 'a large blob is refused unread' short_of_memory 100000 2 'limit of 16 MiB' check large.dtb
check 'an endless input is refused' short_of_memory 100000 2 'limit of 16 MiB' list /dev/zero
check 'a large flash needs little more memory than its size' \
	short_of_memory 400000 0 mcs01 list large-flash
check 'a lack of memory is named' short_of_memory 100000 2 'out of memory' list large-flash
yes '/* This line makes the source longer, and has no other use. */' | head -n 200000 | cat p9.dts - >long.dts
check 'listing a long source never aborts' never_aborts list long.dts
check 'packing never aborts' never_aborts pack --flash --output packed power9=p9.dts

for command in pack list extract check; do
	check "$command has help" ends 0 "imc-catalog $command [OPTION" "$command" --help
done
check 'there is a version' ends 0 '(Telemark) ' --version
finish

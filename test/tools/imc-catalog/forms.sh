#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Every form gives back what went in, to us and to other programs.
. test/tools/imc-catalog/common.sh
PATH=$PATH:/usr/sbin

# extracts BLOB FILE [OPTION...]
extracts() {
	tool extract --output got "${@:2}" && cmp got "$1"
}

round_trip() {
	tool pack "${@:2}" --output packed power9=p9.dts power10=p10.dtb &&
		extracts p9.dtb packed --processor 0x004e1203 &&
		extracts p10.dtb packed --processor power10 &&
		same "$(query packed '"\(.form) \(.ecc) \(.signed)"')" "$1"
}

for form in container flash; do
	for ecc in false true; do
		for signed in false true; do
			flags=()
			[[ $form == flash ]] && flags+=(--flash)
			$ecc && flags+=(--ecc)
			$signed && flags+=(--signed)
			check "a $form gives back its catalogs (ECC $ecc, signed $signed)" \
				round_trip "$form $ecc $signed" "${flags[@]}"
		done
	done
done

xz_reads() {
	round_trip 'container false false' --level "$1" --check "$2" &&
		tail -c +4097 packed | head -c 4096 >image.xz &&
		xz -dc image.xz | cmp - p9.dtb &&
		xz --robot -lvv image.xz | grep -q "^block.*$3.*dict=$4"
}
check 'xz reads level 0 without a check' xz_reads 0 none None 256KiB
check 'xz reads level 6 with CRC32' xz_reads 6 crc32 CRC32 8MiB
check 'xz reads level 9 with CRC64' xz_reads 9 crc64 CRC64 64MiB

pflash_reads() {
	tool pack --output container power9=p9.dts &&
		tool pack --flash "$@" --output flash power9=p9.dts &&
		pflash -F flash -P IMA_CATALOG -r partition "$@" >/dev/null &&
		cmp -n "$(stat -c %s container)" container partition &&
		extracts p9.dtb partition
}
check 'pflash reads the partition' pflash_reads
check 'pflash reads the partition through its ECC' pflash_reads --ecc

cp flash damaged
flip damaged $((0x1000 + 0x1200 + 40)) 1
check 'one flipped bit is corrected' extracts p9.dtb damaged
check 'check reports the flipped bit' ends 1 'ECC: flipped' check damaged
flip damaged $((0x1000 + 0x1200 + 40)) 2
check 'two flipped bits are refused' ends 2 'ECC: the word' list damaged

tool pack --flash --ecc --output again power9=p9.dtb
check 'source and blob pack to the same bytes' cmp flash again
tool pack --output shared power9=p9.dts 4e0100=p9.dtb
check 'equal catalogs share an image' same "$(stat -c %s shared)" 8192
check 'each keeps its key' same "$(query shared '[.catalogs[].key] | join(" ")')" \
	'0x004e0200 0x004e0100'

tool pack --flash --output older power9=p9.dts power10=p10.dts
check "extract gives a Power11 without a catalog POWER10's" \
	extracts p10.dtb older --processor power11 2>said
check 'extract says that it took the POWER10 catalog for a Power11' \
	grep -q 'no catalog for power11; taking the one for power10' said
check 'list says which catalog a Power11 would borrow' \
	same "$(tool list older | grep -B 1 'also used for power11' | head -n 1)" 'power10: version 0x1'
check 'the JSON says which catalog a Power11 would borrow' \
	same "$(query older '[.catalogs[].also_used_for] | tojson')" '[[],["power11"]]'
tool pack --output newer power10=p10.dts power11=p9.dts
check 'power11 has its own key, and then borrows nothing' \
	same "$(query newer '[.catalogs[] | .processor, .key, .also_used_for[]] | join(" ")')" \
	'power10 0x00800200 power11 0x00820200'
check "extract prefers a Power11's own catalog" extracts p9.dtb newer --processor 0x00821200

tool extract --dts --output back.dts flash
check 'extracted source lists the same' \
	same "$(query back.dts '.catalogs[0].units')" "$(query p9.dtb '.catalogs[0].units')"
check 'an event has its prefix, its whole offset and the scale of its unit' same \
	"$(query p9.dts '.catalogs[0].units[0].events[0] | "\(.name) \(.offset) \(.scale)"')" \
	'PM_MCS01_128B_RD_DISP_PORT01 208 256'

{ printf '\xef\xbb\xbf' && sed 's/$/\r/' p9.dts; } >'my "windows".txt'
check 'source may have a BOM and CRLF' extracts p9.dtb 'my "windows".txt'
iconv -t UTF-16 p9.dts >wide.dts
check 'source may be UTF-16' extracts p9.dtb wide.dts
check 'source may come from a pipe' extracts p9.dtb <(cat p9.dts)
mkdir folder && cp p10.dts folder/part.dtsi
echo '/include/ "part.dtsi"' >folder/whole.dts
check 'an include is found beside its source' extracts p10.dtb folder/whole.dts

amend '&mcs_events { event@8 { event-name = "a\"\\\x1b\xff\n\xc3\xa9"; }; };'
check 'odd bytes in a name stay text in JSON' \
	same "$(query amended.dts '.catalogs[0].units[0].events[0].name')" \
	'PM_MCS01_a"\\x1b\xff\x0aé'

ln -s target link && echo old >target
tool extract --output link p9.dts
check 'output goes through a symbolic link' cmp target p9.dtb
finish

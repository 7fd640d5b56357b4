#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# imc stat --remote on a file that stands for a POWER9 nest area.
# shellcheck disable=SC2016 # the $names in quotes are jq's
set -u
# shellcheck source=test/tools/imc/remote/hosts.sh
. test/tools/imc/remote/hosts.sh

area=$records/area
catalog=$build/catalogs/power9.dtb
status=$((0x3fc00)) mode=$((0x3fc28)) reads=$((0xd0)) writes=$((0x58))
bytes_per_count=$((256 * 64))

# put OFFSET BYTE: the last byte of a big-endian word.
put() {
	printf %b "\\0$(printf %o "$2")" | dd of="$area" bs=1 seek=$(($1 + 7)) conv=notrunc status=none
}
export -f put
export area

# across RECORD SCRIPT [OPTION...]: what the script does to the area.
across() {
	collect "$1" --catalog "$catalog" --stag "${stags[0]}" "${@:3}" -- bash -c "$2"
}

stat_with() {
	remote_stat "$@" -- true
}

# explains STATUS_WORD REGEX
explains() {
	put "$status" "$1"
	across state true --json
	holds state ".chips[0].memory_read_bytes | .value == null and (.not_available | test(\"$2\"))"
}

make_hosts || {
	skip 'a nest area is read from another host' 'network namespaces cannot be made and joined here'
	finish
}
truncate -s 256K "$area"
serve "$area" "$area:0:4096"

check 'microcode that never started is named' explains 0 'not running'
check 'a paused nest is named, with the cure' explains 2 'paused.*imc metrics -I'
check 'faulty microcode is named' explains 3 'bad speed'
check 'a status that no microcode gives is not believed' explains 77 'nest area'
put $status 2
across resumed "put $status 1; put $reads 1" --json
check 'an interval that began paused has no figure' \
	holds resumed '.chips[0].memory_read_bytes.not_available | test("only just")'
put $mode 1
check 'a debug mode is named' explains 1 'debug mode'
put $mode 0

"$build/imc-catalog" pack --flash --output "$records/flash" "power9=$catalog" >&2
for catalog in hw/catalogs/power9.dts "$records/flash" "$catalog"; do
	put $reads 1
	put $writes 0
	across traffic "put $reads 11; put $writes 3; sleep 0.1" --json --dscp 8
	check "counts become bytes by ${catalog##*/}" holds traffic \
		".chips[0] | [.memory_read_bytes.value, .memory_written_bytes.value] == [10 * $bytes_per_count, 3 * $bytes_per_count]"
done
check 'the rate is the bytes over the time between the readings' holds traffic \
	'.seconds as $seconds | $seconds >= 0.1 and
	(.chips[0].memory_read_bytes | .value as $bytes | .per_second * $seconds | near($bytes; 0.001))'
across backwards "put $reads 2; put $writes 4" --csv
check 'a counter that went backwards is no traffic, while the others count' same \
	"$(tail -n +2 "$records/backwards" | cut -d , -f 6 | xargs)" "0 $bytes_per_count"

across still true --json
check 'an area in which nothing moves, as in a guest that was killed, has no figure' \
	holds still '.chips[0].memory_read_bytes | .value == null and (.not_available | test("moved"))'
across quiet "put $((0x80)) 1" --json
check 'an area in which only a clock moves has no traffic' holds quiet '.chips[0].memory_read_bytes.value == 0'
check 'a catalog that cannot be checked is said to be unchecked' says quiet.errors 'unchecked'

# with_vector HEX CATALOG
with_vector() {
	printf %b "$1" | dd of="$area" bs=1 seek=$((0x3fc18)) conv=notrunc status=none
	stat_with --catalog "hw/catalogs/$2.dts" --stag "${stags[0]}"
}
check "POWER9's catalog is refused for POWER10's nest" refuses_in_one_line 1 'is for POWER9' \
	with_vector '\xff\xf6\xdb\x6d\xbf\xff\xff\xc0' power9
check "POWER10's catalog is refused for POWER9's nest" refuses_in_one_line 1 'is for POWER10' \
	with_vector '\xff\xff\x80\x73\xf0\x07\xe0\x00' power10

# move_unit SHIFT: mcs01 starts that much further into HOMER.
move_unit() {
	printf '&{/mcs01@c8} { offset = <%d>; cb_offset = <%d>; };\n' $((0x180000 + $1)) $((0x3fc00 - $1)) |
		cat hw/catalogs/power9.dts - >"$records/moved.dts"
}
move_unit 0x1000
catalog=$records/moved.dts across moved "put $((reads + 0x1000)) 2; put $reads 99" --json
check "a unit's offset moves its counters" \
	holds moved ".chips[0].memory_read_bytes.value == 2 * $bytes_per_count"
move_unit -0x1000
check 'a unit outside the area is refused' refuses_in_one_line 1 'outside the nest area' \
	stat_with --catalog "$records/moved.dts" --stag "${stags[0]}"

collect restart --catalog "$catalog" --stag "${stags[0]}" --json -- \
	sh -c ': >"$0.begun"; until [ -e "$0.done" ]; do sleep 0.05; done' "$records/restart" &
collector=$!
eventually test -e "$records/restart.begun"
kill "$server" && wait "$server"
put $reads 200
serve "$area" "$area:0:4096"
: >"$records/restart.done"
wait $collector
check 'no interval spans two runs of the server' \
	holds restart '.chips[0].memory_read_bytes | .value == null and (.not_available | test("restarted"))'

given=(--catalog "$catalog" --stag)
collect order "${given[@]}" "8=${stags[0]}" --stag "3=${stags[0]}" --json -- true
check 'chips take the numbers given, in order' holds order '[.chips[].chip] == [3, 8]'
check 'a chip is given once' \
	refuses_in_one_line 2 'chip 0.*twice' stat_with "${given[@]}" 1 --stag 0=2
check 'a STAG is a number' refuses_in_one_line 2 "'0=x'" stat_with "${given[@]}" 0=x
check 'a DSCP is below 64' refuses_in_one_line 2 "'64'" stat_with "${given[@]}" 1 --dscp 64
check 'a catalog is needed' refuses_in_one_line 2 'needs --catalog' stat_with --stag 1
check 'a file that is no catalog is named' \
	refuses_in_one_line 1 "$area" stat_with --catalog "$area" --stag 1
"$build/imc-catalog" pack --flash --output "$records/several" \
	power9=hw/catalogs/power9.dts power10=hw/catalogs/power10.dts >&2
check 'a flash with several catalogs is refused, with the way to choose one' \
	refuses_in_one_line 1 'imc-catalog extract --processor' stat_with --catalog "$records/several" --stag 1
check 'an unknown STAG is named, with the peer' \
	refuses_in_one_line 1 "0x00007777.*$NEAR" stat_with "${given[@]}" 0x7777
check 'a short region is no nest area' \
	refuses_in_one_line 1 'whole nest area' stat_with "${given[@]}" "${stags[1]}"
kill "$server"
wait "$server"
check 'a peer that is gone is named' \
	refuses_in_one_line 1 "$NEAR" stat_with "${given[@]}" "${stags[0]}"
finish

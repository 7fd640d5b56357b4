#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# imc on a machine with a dead microcode, whose catalog has faulty units and odd text.
set -u
# shellcheck source=test/tools/imc/records.sh
. test/tools/imc/records.sh

# The name and the description as imc shows them.
name='ODD_a"b\c,d\x0ae\x1b[31m\xff'
description='=1+1 "é", \ \x0d\x0a\x1b]0;x\x07\xc3('

unit() {
	echo "$1 { compatible = \"ibm,imc-counters\"; type = <0x10>; reg = <8 8>; size = <0x40000>;
		events = <&odd>; events-prefix = \"ODD_\"; $2 };"
}

{
	cat hw/catalogs/power9.dts - <<-'EOF'
		/ { odd: odd-events { #address-cells = <1>; #size-cells = <1>; event@8 {
			reg = <8 8>;
			event-name = "a\"b\\c,d\ne\x1b[31m\xff";
			desc = "=1+1 \"é\", \\ \r\n\x1b]0;x\a\xc3(";
		}; };
	EOF
	unit odd,unit+@8 'offset = <0x180000>; cb_offset = <0x3fc00>;'
	unit first@8 ''
	unit second@8 ''
	echo '};'
} >"$records/odd.dts"

is_plain_text() {
	iconv -f UTF-8 -t UTF-8 "$records/$1" >/dev/null && lacks '[[:cntrl:]]' "$records/$1"
}

fetch_prometheus
pack --force power9="$records/odd.dts"
boot 'record-imc status list formats prd' --pnor "$records/flash" --engine-options dead=1

check 'stat gives no number for the chip with a dead nest, and says why' json_holds stat.json \
	'.chips[1].memory_read_bytes | .value == null and (.not_available | contains("no nest"))'
check "stat still has the other chip's memory and every core" json_holds stat.json \
	'[.chips[0].memory_read_bytes, .cores[].instructions] | length == 5 and all(.value != null)'
check 'the text names the dead chip' says stat '^chip 1 +memory not available'
check 'CSV has no numbers for a dead nest' says stat.csv ',1,,memory_read_bytes,,,".*no nest'
check 'Prometheus gets no series for a dead nest' lacks '^imc_memory.*chip="1"' "$records/gauges"
check 'Prometheus gets the reason for a dead nest' \
	says gauges '^imc_not_available\{chip="1",metric="memory_read_bytes",reason=".*no nest'
check "status shows the chip's microcode" json_holds status.json \
	'.chips[1] == {chip: 1, has_nest: false, microcode_at_boot: "not-started", microcode_now: "not-started"}'
check 'status explains only the chip whose nest is dead' json_holds status.json \
	'missing("no-nest") | length == 1 and (.[0].reason | test("^chip 1 .*not alive"))'
check 'status groups the units that were dropped for one reason' json_holds status.json \
	'missing("faulty") | length == 1 and (.[0].units | sort) == ["first@8", "second@8"] and (.[0].reason | contains("offset"))'
check "status names the catalog's source" says status '^Catalog: +flash$'

check 'odd text stays text in JSON' \
	same "$(jq -r '.[] | select(.pmu == "nest_odd,unit+_imc") | .name, .description' "$records/list.json")" \
	"$name"$'\n'"$description"
check 'odd text stays text on the terminal' \
	same "$(grep -A 1 ODD_ "$records/list")" \
	"nest_odd,unit+_imc/$name/ [not modelled]"$'\n'"    $description"
check 'odd text stays text in CSV, and is no formula' same "$(grep ODD_ "$records/list.csv")" \
	"\"nest_odd,unit+_imc/${name//\"/\"\"}/\",\"nest_odd,unit+_imc\",\"${name//\"/\"\"}\",,,\"'${description//\"/\"\"}\",\"this machine is emulated, and no model feeds the event\""
check 'odd text stays text in a label' says gauges '^imc_pmu_info\{pmu="nest_odd,unit\+_imc"\} 1$'
check 'promtool accepts the labels' promtool_accepts gauges
for record in list list.json list.csv; do
	check "$record is UTF-8 without control characters" is_plain_text "$record"
done
check "registers says that Telemark's firmware lacks the node" was_refused registers 1 'no ibm,opal-prd node'
check 'status shows the HTM values' json_holds status.json '.htm_values == "skiboot"'
check 'status shows them in words' says status '^HTM values: skiboot$'
finish

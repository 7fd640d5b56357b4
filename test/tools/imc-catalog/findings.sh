#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The check command finds each kind of fault, and none in the built-in catalogs.
. test/tools/imc-catalog/common.sh

# finds WHAT TEXT SOURCE
finds() {
	amend "$3"
	check "finds $1" ends 1 "$2" check amended.dts
}

# event NODE NAME OFFSET
event() {
	echo "$1 { event-name = \"$2\"; reg = <$3 8>; };"
}

for catalog in p9.dts p10.dts; do
	check "$catalog is clean" same "$(tool check $catalog 2>&1; echo $?)" 0
done

finds 'an event out of bounds' 'FAR at 0x400c8 is out of bounds' \
	"&mcs_events { $(event far FAR 0x40000) };"
finds 'a duplicate name' 'duplicate event name TWIN' \
	"&mcs_events { $(event a TWIN 0x800) $(event b TWIN 0x808) };"
finds 'a dangling phandle' 'mcs01@c8: dropped: dangling phandle 0x63' \
	'&{/mcs01@c8} { events = <99>; };'
finds 'a missing property' 'has no cb_offset' \
	'&{/mcs01@c8} { /delete-property/ cb_offset; };'
finds 'a fault in an unused list' 'spare: event list: ODD is at 0x4' \
	"/ { spare { $(event a ODD 4) }; };"
finds 'an overlap within a unit' 'CPM_ALIAS at 0x28 overlaps CPM_NON_IDLE_INST' \
	"&thread_events { $(event a ALIAS 0x10) };"
finds 'an overlap between nest units' 'overlaps PM_MCS01_128B_WR_DISP_PORT01 of mcs01@c8' \
	'&{/mcs23@48} { reg = <0xd0 8>; };'
finds 'an overlap between nest units with different offsets' 'of mcs01@c8' \
	'&{/mcs23@48} { offset = <0x180080>; cb_offset = <0x3fb80>; };'
finds 'an overlap with the control block' 'at 0x3fc08 overlaps the control block' \
	'&{/mcs23@48} { reg = <0x3fc00 8>; };'

amend '&{/mcs23@48} { reg = <0xc8 8>; events-prefix = "PM_MCS01_"; };'
check 'units may share a counter under one name' tool check amended.dts

amend "&thread_events { $(event a FAR 0x2000) $(event b FARTHER 0x3000) $(event c ODD 0x804) };"
check 'finds each of three faults in one unit, once' \
	same "$(tool check amended.dts | grep -c 'thread@18: dropped')" 3

amend "&thread_events { $(event a '\x1b[2J\n' 0x10) };"
check 'odd bytes stay text, on one line' ends 1 'CPM_\x1b[2J\x0a at' check amended.dts

tool pack --force --output twice power9=p9.dts power9=p10.dts 2>/dev/null
check 'finds a duplicate key' ends 1 'twice: power9: IMCC: duplicate key' check twice
check 'a missing file is trouble, not a finding' ends 2 'cannot read' check absent
finish

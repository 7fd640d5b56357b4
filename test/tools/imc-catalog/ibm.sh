#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The tool on IBM's own catalogs, from the folder that IMC_CATALOGS names.
catalogs=${IMC_CATALOGS:+$(realpath "$IMC_CATALOGS")}
. test/tools/imc-catalog/common.sh

if [[ ! $catalogs ]]; then
	skip "the tool reads IBM's catalogs" 'IMC_CATALOGS is not set'
	finish
fi
power9=$catalogs/81E00612.4E0200.dts
power10=$catalogs/81E00612.800200.dts

tool pack --flash --ecc --output flash power9="$power9" power10="$power10"
check 'POWER9 has 249 core events, and POWER10 has 50' same \
	"$(query flash '[.catalogs[].units[] | select(.type == "core").events | length] | @csv')" 249,50
check 'no unit is dropped' same "$(query flash '[.catalogs[].units[].dropped] | unique | tojson')" '[null]'
check "finds the overlap of POWER9's nvlink units" \
	ends 1 'nvlink0@228: overlap: PM_NTL0_CLK_CYC at 0x450' check "$power9"
sed '/nvlink[0-5]@/,/}/s/reg = <0x[0-9a-f]*/reg = <0/' "$power9" >cured.dts
check 'with a reg of 0 in those units, only two counters of xlink2 overlap' same \
	"$(tool check cured.dts | sed 's/.* of //' | xargs)" 'xlink2@198 xlink2@198'
check "POWER10's catalog is clean" same "$(tool check "$power10"; echo $?)" 0
finish

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# imc on the host: mistakes on the command line, and a machine that has no IMC.
set -u
# shellcheck source=test/tools/imc/records.sh
. test/tools/imc/records.sh

imc=$build/test/tools/imc/imc

# marks_quietly STANDARD: also when imc has gone.
marks_quietly() {
	echo 'int main(void) { errno = 0; imc_region_begin("a"); imc_region_end(0); return errno; }' |
		"${CC:-cc}" "-std=$1" -O2 -pedantic -Wall -Wextra -Wconversion -Werror \
			-include external/imc/imc-region.h -xc - -o "$work/marks" &&
		same "$("$work/marks" 2>&1 && IMC_REGION_SOCKET=$work/gone "$work/marks" 2>&1; echo $?)" 0
}

check 'a command is needed' refuses_in_one_line 2 'give a command' "$imc"
check 'an unknown command is named, as text' refuses_in_one_line 2 'a\\x1b\\x0ab' "$imc" $'a\e\nb'
check 'an unknown option is named' \
	refuses_in_one_line 2 "status has no option '--csv'" "$imc" status --csv
check 'list takes one pattern' refuses_in_one_line 2 "does not take 'b'" "$imc" list a b
for command in stat list; do
	check "$command takes one format" \
		refuses_in_one_line 2 together "$imc" "$command" --json --csv
done
for interval in 0 -5 10x nan ''; do
	check "'$interval' is no interval" \
		refuses_in_one_line 2 "'$interval'" "$imc" stat -I "$interval"
done
for option in --event=x --group=numa --task -r2; do
	check "$option is not for other nodes" \
		refuses_in_one_line 2 'cannot be used with --remote' "$imc" stat "$option" --remote localhost true
done
for option in --task -r2; do
	check "$option needs a command" refuses_in_one_line 2 'needs a command' "$imc" stat "$option"
done
check '-r needs a run' refuses_in_one_line 2 "not '0'" "$imc" stat -r 0 true
check '-r has no intervals' refuses_in_one_line 2 together "$imc" stat -r 2 -I 100 true
check 'the groups are named' refuses_in_one_line 2 'roofline or numa' "$imc" stat --group flops
check 'an event has a name' refuses_in_one_line 2 "not 'a,'" "$imc" stat -e a,
check 'a bad file for -o is found before the command runs' \
	refuses_in_one_line 1 'cannot write.*No such file' "$imc" stat -o "$records/none/file" echo ran
check 'a mark does nothing by itself' same "$("$imc" region begin 'a b' 2>&1; echo $?)" 0
check 'a mark begins or ends' refuses_in_one_line 2 "not 'start'" "$imc" region start a
check 'a mark needs a name' refuses_in_one_line 2 '1 to 255 bytes' "$imc" region end ''
check 'a mark that does not arrive says so' \
	refuses_in_one_line 1 'did not reach' env IMC_REGION_SOCKET="$work/gone" "$imc" region end a
check 'regions need a command' refuses_in_one_line 2 'needs a command' "$imc" stat --regions
for standard in c89 c11; do
	check "imc-region.h suits $standard, and its marks do nothing by themselves" marks_quietly $standard
done
check 'metrics replaces only a regular file' \
	refuses_in_one_line 1 'not a regular file' "$imc" metrics --output "$records"

if [[ -e /proc/device-tree/ibm,opal ]]; then
	skip 'a machine without IMC is explained' 'this one has OPAL'
	finish
fi
for command in stat metrics list registers; do
	check "$command says that this machine has no IMC" \
		refuses_in_one_line 1 'has no IMC|CONFIG_PERF_EVENTS' "$imc" "$command"
done
check 'a DSCP is below 64' refuses_in_one_line 2 'dscp' "$imc" stat --remote localhost --dscp 64
"$imc" status --json >"$records/run" 2>"$records/run.errors"
check 'status succeeds on a machine without IMC' same $? 0
check 'status says that this machine has no IMC, with advice' json_holds run \
	'.pmus + .chips + .cores == [] and [.missing[].cause] == ["no-imc"] and (.missing[0].advice | length > 0)'
finish

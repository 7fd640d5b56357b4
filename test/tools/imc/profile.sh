#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# imc record gives a true profile of one program. record.sh has the harder cases.
. test/support/helpers.sh

capture "$telemark" --timeout 900 --file "$build/test/tools/imc/phases" --cmd '
	imc record -o profile phases 1 4 &&
		perf report -i profile --stdio --quiet --sort symbol --dsos phases --percentage relative'
note <"$work/err"
check 'imc record and perf report end well' same "$status" 0
check 'the first phase has 75% within 5 points' has '^ *7[0-9]\.[0-9]+% +\[\.\] first' "$work/out"
check 'the second has 25% within 5 points' has '^ *2[0-9]\.[0-9]+% +\[\.\] second' "$work/out"
finish

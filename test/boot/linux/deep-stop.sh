#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The self-test passes with deep stop states, and fails if nothing restores the registers.
. test/support/helpers.sh

capture "$telemark" selftest --deep-stop --only check-instructions --only check-deep-stop
check 'the self-test passes, although an idle core loses its clock' \
	same "$status, $(grep '^not ok' "$work/out")" '0, '

capture "$telemark" --chips 2 --cores 1 --deep-stop --engine-options restore=off \
	--files "external/selftest/tap.sh $(echo external/selftest/guest/*)" \
	--cmd 'CHIPS=2 CORES=1 THREADS=1 check-deep-stop'
check 'the core did sleep in stop5' has '^ok .* sleeps in stop5' "$work/out"
check 'the count after stop5 fails' has '^not ok .* counts a loop .* after stop5' "$work/out"
check 'the count after the quad was offline fails' has '^not ok .* has been offline' "$work/out"
check 'the offline quad lost PDBAR' has start-without-pdbar "$work/err"
finish

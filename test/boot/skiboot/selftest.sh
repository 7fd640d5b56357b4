#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The self-test on skiboot with our IMC: selftest.sh MACHINE big|little [FLAG...]
. test/support/helpers.sh
. test/boot/skiboot/port.sh
. external/selftest/relay.sh

capture "$telemark" selftest --machine "$1" --bios "${port/\/big\//\/$2\/}" \
	--console-log "$work/console" "${@:3}"
relay_results "$work/out"
check "the self-test passes on the $2-endian port" same "$status, $finished" '0, 1'
check "the firmware was skiboot with Telemark's IMC" grep -aq 'OPAL v.*-telemark-' "$work/console"
finish

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The self-test on skiboot with our IMC: selftest.sh MACHINE big|little|7.0 [FLAG...]
. test/support/helpers.sh
order=$2 version='v7.1-.*'
[[ $2 != 7.0 ]] || skiboot=skiboot-7.0 order=big version=v7.0
. test/boot/skiboot/port.sh
. external/selftest/relay.sh

capture "$telemark" selftest --machine "$1" --bios "$port_build/skiboot/$order/skiboot.lid" \
	--console-log "$work/console" "${@:3}"
relay_results "$work/out"
check "the self-test passes on the $order-endian port" same "$status, $finished" '0, 1'
check "the firmware was that skiboot, with Telemark's IMC" has "OPAL $version-telemark-" "$work/console"
finish

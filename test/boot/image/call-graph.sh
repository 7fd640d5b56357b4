#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# Stack depth and vector instructions, from the linked image.
build=${BUILD:-build}
cross=${CROSS:-powerpc64le-linux-gnu-}

exec "$build/test/call-graph" \
	<("${cross}objdump" -d --no-show-raw-insn "$build/telemark.elf") \
	<("${cross}readelf" -rW "$build/telemark.elf")

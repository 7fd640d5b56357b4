#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Run one of the IMC component's unit tests on an emulated big-endian processor: big-endian.sh TEST
folder=${BUILD:-build}/big-endian
exec qemu-s390x -L /usr/s390x-linux-gnu -E "LD_LIBRARY_PATH=$folder/sysroot/usr/lib/s390x-linux-gnu" \
	"$folder/test/unit/hw/imc/$1"

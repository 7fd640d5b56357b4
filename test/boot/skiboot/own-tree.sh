#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# "make skiboot SKIBOOT=DIR" refuses a tree that does not fit, and says what differs.
. test/support/helpers.sh
. test/boot/skiboot/port.sh

debians=$("${BUILD:-build}/setup/fetch" skiboot)
tree="$work/my \$tree"

listing() {
	find "$tree" -printf '%p %s %T@\n' | sort | cksum
}

# make_with FILE SED_SCRIPT [GOAL]: with a tree that differs from Debian's by that edit.
make_with() {
	cp "$tree/$1" "$work/unedited"
	sed -i "$2" "$tree/$1"
	before=$(listing)
	capture make -j"$(nproc)" BUILD="$work/build" SKIBOOT="$tree" "${3:-skiboot}"
	after=$(listing)
	cp "$work/unedited" "$tree/$1"
}

capture make BUILD="$work/build" SKIBOOT="$work" skiboot
check 'a folder that is no skiboot tree is refused' ended 2 'is no skiboot tree'

cp -R "$debians" "$tree"
make_with include/imc.h 's/^void imc_init(void);/int imc_init(bool reboot);/'
check 'a tree that calls IMC differently is refused by name' ended 2 'int imc_init(bool reboot);'
make_with hw/imc.c "\$a opal_call(OPAL_IMC_NEW, opal_imc_new, 1);"
check 'a tree with another IMC call is refused by name' ended 2 IMC_NEW:1
make_with core/platform.c 's/opal_cec_reboot2, 2/opal_cec_reboot2, 3/'
check 'a tree whose reboot call differs is refused by name' ended 2 CEC_REBOOT2:3
make_with include/slw.h 's/has_deep_states/renamed/' "$work/build/skiboot/big/external/skiboot/glue.o"
check 'a tree that lacks something of the glue is refused by name' ended 2 has_deep_states
make_with Makefile '' "$work/build/skiboot/big/imc.o"
check "a tree of the owner's that fits is taken" same "$status" 0
check "the owner's tree is not modified" same "$after" "$before"
finish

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
	capture make -j3 BUILD="$work/build" SKIBOOT="$tree" "${3:-skiboot}"
	after=$(listing)
	cp "$work/unedited" "$tree/$1"
}

capture make BUILD="$work/build" SKIBOOT="$work" skiboot
check 'a folder that is no skiboot tree is refused' ended 2 'is no skiboot tree'

# shellcheck disable=SC2088 # make gets it unexpanded
capture make BUILD="$work/build" SKIBOOT='~/no such tree' skiboot
check 'a missing folder is named, with its ~ expanded' ended 2 "'$HOME/no such tree' is no folder"

cp -R "$debians" "$tree"
make_with include/imc.h 's/^void imc_init(void);/int imc_init(bool reboot);/'
check 'a tree that calls IMC differently is refused by name' ended 2 'int imc_init(bool reboot);'
make_with hw/imc.c "\$a opal_call(OPAL_IMC_NEW, opal_imc_new, 1);"
check 'a tree with another IMC call is refused by name' ended 2 IMC_NEW:1
make_with core/platform.c 's/opal_cec_reboot2, 2/opal_cec_reboot2, 3/'
check 'a tree whose reboot call differs is refused by name' ended 2 CEC_REBOOT2:3
make_with include/slw.h 's/has_deep_states/renamed/' "$work/build/skiboot/big/external/skiboot/services.o"
check 'a tree that lacks something of the glue is refused by name' ended 2 has_deep_states

# As in v6.0. In place of an image, this tree's make writes down its flags.
sed -i /imc_decompress_catalog/d "$tree/include/imc.h"
# shellcheck disable=SC2016 # it is make's variable
make_with Makefile '$a skiboot.lid: ; echo $(MFLAGS) | tee skiboot.elf >$@'
check "a tree of the owner's that fits is taken" same "$status" 0
check "the owner's tree is not modified" same "$after" "$before"
check "skiboot's make gets the user's -j" has ' -j3\b' "$work/build/skiboot-telemark.lid"
"${CROSS:-powerpc64le-linux-gnu-}nm" -u "$work/build/skiboot/big/imc.o" >"$work/needed"
check 'the port needs nothing of libfdt, and no strrchr, which old trees lack' \
	lacks 'fdt_|strrchr' "$work/needed"

# What is left of a patch that was built and then taken out.
mkdir "$tree/hw/timc"
git -C "$tree" init -q && git -C "$tree" add Makefile &&
	git -C "$tree" -c user.name=a -c user.email=a@b commit -qm a && git -C "$tree" -c user.name=a -c user.email=a@b tag -am a v9
# shellcheck disable=SC2016 # it is make's variable
make_with Makefile '$a skiboot.lid: ; echo $(VERSION) | tee skiboot.elf >$@'
check 'a tree that once had our patch is taken' same "$status" 0
check "an edit shows in the image's version" has '^v9-dirty-telemark-' "$work/build/skiboot-telemark.lid"

make_with hw/Makefile.inc '1i include hw/timc/external/skiboot/Makefile.inc'
check 'a tree that has our patch is refused' ended 2 'has our patch already'
finish

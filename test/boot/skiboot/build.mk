# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# skiboot with Telemark's IMC. The tests are skipped if its source cannot be fetched.

PORT_TESTS := test/boot/skiboot

TESTS += $(addprefix $(PORT_TESTS)/,calls.sh$(comma)powernv9 other-machines.sh own-tree.sh)
MATRIX_TESTS += $(PORT_TESTS)/selftest.sh,powernv9,big,--deep-stop $(PORT_TESTS)/calls.sh,powernv10 \
	$(PORT_TESTS)/selftest.sh,powernv9,little \
	$(foreach machine,powernv10 powernv11,$(PORT_TESTS)/selftest.sh,$(machine),big) \
	$(foreach flash,power9 power10 power11 ffs-header imcc xz tree,$(PORT_TESTS)/flash.sh,$(flash)) \
	$(foreach way,kexec kdump,$(PORT_TESTS)/next-kernel.sh,powernv9,$(way))
TEST_NEEDS += skiboot-if-possible $(BUILD)/client/engines-big.elf
check-all: little-skiboot-if-possible

make_if_fetched = mkdir -p $(BUILD)/skiboot && \
	if $(FETCH) skiboot >/dev/null 2>$(BUILD)/skiboot/not-fetched; then \
		rm $(BUILD)/skiboot/not-fetched && MAKEFLAGS= $(MAKE) BUILD=$(BUILD) $(1); \
	fi

# The catalogs come first, or both makes would build them at once.
.PHONY: skiboot-if-possible little-skiboot-if-possible
skiboot-if-possible: $(BUILTIN_CATALOGS) | need-cross need-skiboot
	$(call make_if_fetched,$(BUILD)/skiboot/big/skiboot.lid)

little-skiboot-if-possible: skiboot-if-possible
	$(call make_if_fetched,$(BUILD)/skiboot/little/skiboot.lid)

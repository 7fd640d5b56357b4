# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Catalogs in flash, on the real image. IBM's come from the folder IMC_CATALOGS.

OPEN_EVENTS := $(BUILD)/open-events

$(OPEN_EVENTS): $(BUILD)/ppc64le/test/boot/flash/open-events.o FORCE
	$(call link,$(CROSS)gcc -static -s $(inputs) -o $@)

FLASH_LAYERS := hiomap ffs-header ffs-entry ecc signed imcc xz tree

TESTS += test/boot/flash/reading.sh test/boot/flash/own-catalog.sh \
	test/boot/flash/borrowed.sh test/boot/flash/ibm.sh,power10
MATRIX_TESTS += test/boot/flash/skiboot.sh,power9 test/boot/flash/skiboot.sh,power10 \
	test/boot/flash/own-catalog.sh,counts test/boot/flash/borrowed.sh,counts \
	$(foreach processor,power9 power10 power11,test/boot/flash/ibm.sh,$(processor),counts) \
	$(foreach layer,$(FLASH_LAYERS),test/boot/flash/fallback.sh,$(layer))
TEST_NEEDS.test/boot/flash/ += $(LINUX_NEEDS) $(OPEN_EVENTS)
TEST_NEEDS.test/boot/flash/reading.sh += $(BUILD)/client/calls-little.elf fetched/qemu-latest

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# What must hold of the image itself.

$(BUILD)/host/test/boot/image/%.o tidy/test/boot/image/%: PART_CFLAGS += -Iinclude $(GLIB_CFLAGS)

$(BUILD)/test/call-graph: $(BUILD)/host/test/boot/image/call-graph.o FORCE
	$(call link,$(CC) $(LDFLAGS) $(inputs) $(GLIB_LIBS) -o $@)

TESTS += test/boot/image/call-graph.sh test/boot/image/image.sh test/boot/image/hole.sh
TEST_NEEDS.test/boot/image/call-graph.sh += $(BUILD)/test/call-graph $(BUILD)/telemark.lid
TEST_NEEDS.test/boot/image/image.sh += $(BOOT_NEEDS) $(BUILD)/client/smash-big.elf
TEST_NEEDS.test/boot/image/hole.sh += $(BOOT_NEEDS) $(BUILD)/client/calls-little.elf

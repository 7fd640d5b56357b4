# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# What must hold of the image itself.

$(BUILD)/host/test/guarantees/%.o tidy/test/guarantees/%: PART_CFLAGS += -Iinclude $(GLIB_CFLAGS)

$(BUILD)/test/call-graph: $(BUILD)/host/test/guarantees/call-graph.o FORCE
	$(call link,$(CC) $(LDFLAGS) $(inputs) $(GLIB_LIBS) -o $@)

TESTS += test/guarantees/call-graph.sh test/guarantees/image.sh test/guarantees/hole.sh
TEST_NEEDS += $(BUILD)/test/call-graph $(BUILD)/client/smash-big.elf

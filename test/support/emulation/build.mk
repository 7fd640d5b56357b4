# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# An emulation of the hardware under the firmware's sources, for host programs.

EMULATION_SOURCES := $(wildcard test/support/emulation/*.c)
# For a program that links the real chip_find() and cpu_find().
EMULATION_WITHOUT_LOOKUP := $(filter-out %/fake-machine.c,$(EMULATION_SOURCES))
EMULATION_CFLAGS := -Iinclude -Itest/emulation

$(BUILD)/host/test/support/emulation/%.o $(BUILD)/sanitized/test/support/emulation/%.o: \
	PART_CFLAGS += $(EMULATION_CFLAGS)
tidy/test/support/emulation/%: PART_CFLAGS += $(EMULATION_CFLAGS)

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Host unit tests: the firmware's own sources on the emulation, under ASan and
# UBSan. Each test-*.c is a program.

UNIT_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(sort $(shell find test/unit -name 'test-*.c')))
UNIT_TESTS += $(UNIT_PROGRAMS)

unit_objects = $(patsubst %.c,$(BUILD)/sanitized/%.o,$(1))

$(foreach dir,unit support,$(BUILD)/sanitized/test/$(dir)/%.o tidy/test/$(dir)/%): \
	PART_CFLAGS += $(EMULATION_CFLAGS) -Itest/support

$(UNIT_PROGRAMS): $(BUILD)/%: $(BUILD)/sanitized/%.o \
		$(BUILD)/sanitized/hw/imc/catalog/builtin.o \
		$(call unit_objects,test/support/unit.c $(IMC_SOURCES) $(EMULATION_WITHOUT_LOOKUP)) FORCE
	$(call link,$(CC) $(SANITIZE) $(UNIT_LDFLAGS) $(inputs) $(UNIT_LIBS) -lcmocka -lfdt -pthread -o $@)

$(filter-out %/test-topology,$(UNIT_PROGRAMS)): \
	$(call unit_objects,test/support/emulation/fake-machine.c test/support/imc-rig.c \
		test/support/catalog-rig.c test/support/catalog-builder.c)
$(BUILD)/test/unit/core/test-topology: $(call unit_objects,core/topology.c)
$(BUILD)/test/unit/core/lib/test-elf: $(call unit_objects,core/lib/elf.c)
$(BUILD)/test/unit/core/libc/test-format: $(call unit_objects,core/libc/format.c)
$(BUILD)/test/unit/core/lib/test-ecc: $(call unit_objects,core/lib/ecc.c)
$(BUILD)/test/unit/hw/test-hiomap: $(call unit_objects,hw/hiomap.c hw/ipmi.c)

$(BUILD)/test/unit/core/test-flash: $(call unit_objects,core/catalog-load.c \
	$(FLASH_SOURCES) $(CATALOG_PACK_SOURCES))
$(BUILD)/test/unit/core/test-flash: UNIT_LIBS = $(GLIB_LIBS) -llzma
$(BUILD)/sanitized/test/unit/core/test-flash.o tidy/test/unit/core/test-flash.c: \
	PART_CFLAGS += -Iexternal/imc-catalog $(GLIB_CFLAGS)

# Renamed, so that the test can compare it with the C library's.
$(call unit_objects,core/libc/format.c): PART_CFLAGS += -U_FORTIFY_SOURCE \
	-Dsnprintf=firmware_snprintf -Dvsnprintf=firmware_vsnprintf

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Host unit tests: the firmware's own sources on the emulation, under ASan and
# UBSan. Each test-*.c is a program.

UNIT_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard test/unit/test-*.c))
UNIT_TESTS += $(UNIT_PROGRAMS)

unit_objects = $(patsubst %.c,$(BUILD)/sanitized/%.o,$(1))

$(BUILD)/sanitized/test/unit/%.o: PART_CFLAGS += $(EMULATION_CFLAGS)
tidy/test/unit/%: PART_CFLAGS += $(EMULATION_CFLAGS)

$(UNIT_PROGRAMS): $(BUILD)/%: $(BUILD)/sanitized/%.o \
		$(BUILD)/sanitized/hw/imc-builtin.o \
		$(call unit_objects,test/unit/unit.c $(IMC_SOURCES) $(EMULATION_WITHOUT_LOOKUP)) FORCE
	$(call link,$(CC) $(SANITIZE) $(UNIT_LDFLAGS) $(inputs) $(UNIT_LIBS) -lcmocka -lfdt -pthread -o $@)

$(filter-out %/test-topology,$(UNIT_PROGRAMS)): \
	$(call unit_objects,test/emulation/fake-machine.c test/unit/imc-rig.c \
		test/unit/catalog-rig.c test/unit/catalog-builder.c)
$(BUILD)/test/unit/test-topology: $(call unit_objects,core/topology.c)
$(BUILD)/test/unit/test-elf: $(call unit_objects,core/elf.c)
$(BUILD)/test/unit/test-format: $(call unit_objects,core/format.c)
$(BUILD)/test/unit/test-ecc: $(call unit_objects,core/ecc.c)
$(BUILD)/test/unit/test-hiomap: $(call unit_objects,hw/hiomap.c hw/ipmi.c)

$(BUILD)/test/unit/test-flash: $(call unit_objects,core/catalog-load.c \
	$(FLASH_SOURCES) $(CATALOG_PACK_SOURCES))
$(BUILD)/test/unit/test-flash: UNIT_LIBS = $(GLIB_LIBS) -llzma
$(BUILD)/sanitized/test/unit/test-flash.o tidy/test/unit/test-flash.c: \
	PART_CFLAGS += -Iexternal/imc-catalog $(GLIB_CFLAGS)

# Renamed, so that the test can compare it with the C library's.
$(call unit_objects,core/format.c): PART_CFLAGS += -U_FORTIFY_SOURCE \
	-Dsnprintf=firmware_snprintf -Dvsnprintf=firmware_vsnprintf

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Host unit tests: the firmware's own sources on the emulation, under ASan and
# UBSan. Each test-*.c is a program. Those of hw/imc/ link only the component
# and a stub host. test/unit/core/libc has rules of its own.

unit_objects = $(patsubst %.c,$(BUILD)/sanitized/%.o,$(1))
UNIT_RIGS := $(addprefix test/support/,unit.c imc-rig.c catalog-rig.c catalog-builder.c) libfdt/write.c

COMPONENT_TESTS := $(basename $(wildcard test/unit/hw/imc/test-*.c))
FIRMWARE_TESTS := $(filter-out $(COMPONENT_TESTS) test/unit/core/libc/%, \
	$(basename $(sort $(shell find test/unit -name 'test-*.c'))))
UNIT := $(BUILD)/test/unit

# These run a second time on Telemark's glue, with the real XSCOM driver and its lock.
ON_TELEMARK := $(addprefix $(UNIT)/hw/imc-on-telemark/,test-faults test-interrupted test-report)

UNIT_PROGRAMS := $(addprefix $(BUILD)/,$(COMPONENT_TESTS) $(FIRMWARE_TESTS)) $(ON_TELEMARK)
UNIT_TESTS += $(UNIT_PROGRAMS)

$(foreach dir,unit support,$(BUILD)/sanitized/test/$(dir)/%.o tidy/test/$(dir)/%): \
	PART_CFLAGS += $(EMULATION_CFLAGS)

$(UNIT_PROGRAMS): $(BUILD)/sanitized/$(IMC_BUILTIN) $(call unit_objects,$(UNIT_RIGS)) FORCE
	$(call link,$(CC) $(SANITIZE) $(UNIT_LDFLAGS) $(inputs) $(UNIT_LIBS) -lcmocka -lfdt -llzma \
		-pthread -o $@)

$(filter-out $(ON_TELEMARK),$(UNIT_PROGRAMS)): $(BUILD)/%: $(BUILD)/sanitized/%.o
$(ON_TELEMARK): $(UNIT)/hw/imc-on-telemark/%: $(BUILD)/sanitized/test/unit/hw/imc/%.o

$(COMPONENT_TESTS:%=$(BUILD)/%): $(call unit_objects,$(STUB_HOST_SOURCES))
$(FIRMWARE_TESTS:%=$(BUILD)/%) $(ON_TELEMARK): $(call unit_objects,$(TELEMARK_HOST_SOURCES))
$(filter-out %/test-topology,$(FIRMWARE_TESTS:%=$(BUILD)/%)) $(ON_TELEMARK): \
	$(call unit_objects,$(FAKE_TOPOLOGY))

$(UNIT)/core/test-topology: $(call unit_objects,core/topology.c core/loader-memory.c)
$(UNIT)/core/lib/test-elf: $(call unit_objects,core/lib/elf.c)
$(UNIT)/hw/test-pci: $(call unit_objects,$(PCI_HOST_SOURCES) core/opal.c core/os-tree/pci.c)
$(UNIT)/hw/test-uart: $(call unit_objects,hw/uart.c)
$(UNIT)/hw/test-hiomap: $(call unit_objects,hw/hiomap.c hw/ipmi.c test/support/emulation/fake-bmc.c)

$(UNIT)/core/test-flash: $(call unit_objects,$(CATALOG_PACK_SOURCES))
$(UNIT)/core/test-flash: UNIT_LIBS = $(GLIB_LIBS)
$(BUILD)/sanitized/test/unit/core/test-flash.o tidy/test/unit/core/test-flash.c: \
	PART_CFLAGS += -Iexternal/imc-catalog $(GLIB_CFLAGS)

# Renamed, since the emulation has a log of its own.
$(UNIT)/core/test-log: $(call unit_objects,core/log.c)
$(call unit_objects,core/log.c test/unit/core/test-log.c): PART_CFLAGS += -Dlog_line=real_log_line

# The component's tests also run big-endian, under qemu-user. IBM Z is the one
# big-endian architecture for which Debian has cmocka and libfdt.
BIG_ENDIAN_CC := s390x-linux-gnu-gcc -idirafter $(BUILD)/big-endian/sysroot/usr/include
BIG_ENDIAN_PROGRAMS := $(COMPONENT_TESTS:%=$(BUILD)/big-endian/%)

.PHONY: big-endian-sysroot
big-endian-sysroot: | need-big-endian
	folder=$$($(FETCH) big-endian-sysroot) && mkdir -p $(BUILD)/big-endian && \
		ln -sfn "$$folder" $(BUILD)/big-endian/sysroot

$(BUILD)/big-endian/%.o: %.c FORCE | big-endian-sysroot
	$(call build,$(BIG_ENDIAN_CC) $(HOST_CFLAGS) $(EMULATION_CFLAGS) -MMD -MP -c $< -o $@)

$(BUILD)/big-endian/$(IMC_BUILTIN): $(IMC_BUILTIN:.o=.S) $(BUILTIN_CATALOGS) FORCE | big-endian-sysroot
	$(call build,$(call assemble_catalogs,$(BIG_ENDIAN_CC)))

$(BIG_ENDIAN_PROGRAMS): %: %.o $(BUILD)/big-endian/$(IMC_BUILTIN) \
		$(patsubst %.c,$(BUILD)/big-endian/%.o,$(UNIT_RIGS) $(STUB_HOST_SOURCES)) FORCE
	$(call link,$(BIG_ENDIAN_CC) $(inputs) -L$(BUILD)/big-endian/sysroot/usr/lib/s390x-linux-gnu \
		-lcmocka -l:libfdt.a -pthread -o $@)

# The sample has those in which byte order matters most: registers, trees and shared memory.
BIG_ENDIAN_SAMPLE := test-builtin test-nest test-registers test-report test-rules
$(foreach test,$(notdir $(COMPONENT_TESTS)), \
	$(eval $(if $(filter $(test),$(BIG_ENDIAN_SAMPLE)),TESTS,MATRIX_TESTS) += test/unit/big-endian.sh,$(test)) \
	$(eval TEST_NEEDS.test/unit/big-endian.sh,$(test) += $(filter %/$(test),$(BIG_ENDIAN_PROGRAMS))))

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# libFuzzer targets: each fuzz-NAME.c is one, and FUZZ_SOURCES_NAME lists what
# it links.

FUZZ_SECONDS ?= 300
FUZZ_NAMES := $(patsubst test/fuzz/fuzz-%.c,%,$(wildcard test/fuzz/fuzz-*.c))

FUZZ_PACKING := $(FLASH_SOURCES) $(CATALOG_PACK_SOURCES)
FUZZ_IMC := $(TELEMARK_HOST_SOURCES) $(FAKE_TOPOLOGY)
FUZZ_GRAFT := $(FUZZ_IMC) test/fuzz/published.c test/support/catalog-builder.c

FUZZ_SOURCES_ffs := $(FUZZ_PACKING)
FUZZ_SOURCES_ecc := $(FUZZ_PACKING)
FUZZ_SOURCES_container := $(FUZZ_PACKING) $(FUZZ_GRAFT)
FUZZ_SOURCES_catalog := $(FUZZ_GRAFT) test/fuzz/tree-mutator.c
FUZZ_SOURCES_tree := $(filter-out $(FAKE_TOPOLOGY),$(FUZZ_GRAFT)) \
	test/fuzz/tree-mutator.c core/topology.c core/loader-memory.c $(wildcard core/os-tree/*.c) $(PCI_HOST_SOURCES)
FUZZ_SOURCES_elf := core/lib/elf.c
FUZZ_SOURCES_opal := $(FUZZ_IMC) test/fuzz/opal-devices.c core/opal.c \
	core/console.c core/power.c hw/interrupts.c hw/rtc.c $(PCI_HOST_SOURCES)
FUZZ_SOURCES_directory := $(addprefix external/imc/,remote/directory.c remote/directory-write.c \
	sample/gain.c sample/gap.c sample/metric.c) \
	$(addprefix external/common/,memory.c message.c text.c)
FUZZ_SOURCES_rdma := $(RDMA_CORE_SOURCES) test/tools/rdma/unit/network.c
FUZZ_SOURCES_dtls = $(RDMA_CORE_SOURCES) $(RDMA_LAYER_SOURCES) test/tools/rdma/dtls/hosts.c

FUZZ_CFLAGS = $(EMULATION_CFLAGS) -Itest/support -Iexternal/imc-catalog \
	$(RDMA_CFLAGS) $(GLIB_CFLAGS)
tidy/test/fuzz/%: PART_CFLAGS += $(FUZZ_CFLAGS)

# Only the code under test counts as coverage.
$(foreach dir,core hw libfdt external/imc external/rdma,$(BUILD)/fuzzing/$(dir)/%.o): \
	PART_CFLAGS += -fsanitize=fuzzer-no-link

$(BUILD)/fuzzing/%.o: %.c FORCE | need-host need-fuzz
	$(call build,clang $(HOST_CFLAGS) $(FUZZ_CFLAGS) $(PART_CFLAGS) $(SANITIZE) -O1 -MMD -MP -c $< -o $@)

fuzz_objects = $(patsubst %.c,$(BUILD)/fuzzing/%.o,$(sort test/fuzz/fuzz-$(1).c \
	test/fuzz/fuzz.c test/support/emulation/checkstop.c core/lib/reason.c $(FUZZ_SOURCES_$(1))))
$(foreach name,$(FUZZ_NAMES),$(eval \
	$(BUILD)/fuzz/$(name)/target: $(call fuzz_objects,$(name))))

$(BUILD)/fuzz/%/target: $(BUILD)/fuzzing/hw/imc/catalog/builtin.o FORCE
	$(call link,clang $(SANITIZE) -fsanitize=fuzzer $(inputs) $(GLIB_LIBS) -lfdt -llzma $(TOOL_HOST_LIBS) -o $@)

$(BUILD)/fuzz/%/seeds: $(BUILD)/fuzz/%/target FORCE
	$(call build,rm -rf $@ && mkdir $@ && { $< --seeds=$@ || { rm -rf $@; false; }; })

TESTS += test/fuzz/quick.sh
TEST_NEEDS.test/fuzz/ += $(FUZZ_NAMES:%=$(BUILD)/fuzz/%/seeds)

.PHONY: fuzz
fuzz: $(FUZZ_NAMES:%=$(BUILD)/fuzz/%/seeds) ## Fuzz each parser for FUZZ_SECONDS; ONLY=TEXT picks, -j runs several
	$(MAKE) --keep-going $(addprefix fuzz/,$(or $(call chosen,$(FUZZ_NAMES)), \
		$(error no fuzz target's name contains "$(ONLY)")))

fuzz/%: $(BUILD)/fuzz/%/seeds
	test/fuzz/long $(BUILD)/fuzz/$* '$(FUZZ_SECONDS)'

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# imc, the operator's view of the counters.

IMC_TOOL_SOURCES := $(wildcard external/imc/*.c)
GUEST_PROGRAMS += $(BUILD)/guest/bin/imc

$(foreach dir,ppc64le host sanitized,$(BUILD)/$(dir)/external/imc/%.o) \
	tidy/external/imc/%: PART_CFLAGS += -Iinclude

$(BUILD)/guest/bin/imc: $(IMC_TOOL_SOURCES:%.c=$(BUILD)/ppc64le/%.o) FORCE
	$(call link,$(CROSS)gcc -static -s $(inputs) -o $@)

# The host's build has --remote too. It takes catalogs as imc-catalog does.
IMC_HOST_SOURCES := $(filter-out %/no-remote.c,$(IMC_TOOL_SOURCES)) \
	$(wildcard external/imc/remote/*.c) external/rdma/tool/peer.c \
	$(addprefix external/imc-catalog/,input.c dtc.c file.c key.c) \
	$(FLASH_SOURCES) $(CATALOG_PARSER_SOURCES) libfdt/write.c
INSTALL_PROGRAMS += $(BUILD)/imc

$(BUILD)/host/external/imc/remote/%.o tidy/external/imc/remote/%: PART_CFLAGS += $(GLIB_CFLAGS)

$(BUILD)/imc: $(IMC_HOST_SOURCES:%.c=$(BUILD)/host/%.o) $(BUILD)/host/$(IMC_BUILTIN) \
		$(BUILD)/libimc-rdma.a FORCE
	$(call link,$(CC) $(LDFLAGS) $(inputs) $$(pkg-config --libs gio-2.0) -lfdt -llzma -lm -o $@)

.PHONY: imc
imc: $(BUILD)/imc ## Build imc for this host, to read a node's counters from afar

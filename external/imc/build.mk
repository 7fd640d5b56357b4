# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# imc, the operator's view of the counters. The host and the guest get the same program.

RDMA_NETWORK_SOURCES := $(addprefix external/rdma/support/,network.c peer.c plain.c)
IMC_TOOL_SOURCES := $(wildcard external/imc/*.c external/imc/*/*.c external/rdma/lib/*.c external/rdma/lib/*/*.c) \
	$(RDMA_NETWORK_SOURCES) external/rdma/support/keeper.c $(COMMON_SOURCES) $(COMMON_JSON_SOURCES) \
	hw/imc/describe.c hw/imc/generation.c
GUEST_PROGRAMS += $(BUILD)/guest/bin/imc
INSTALL_PROGRAMS += $(BUILD)/imc
INSTALL_HEADERS += external/imc/imc-region.h
INSTALL_ALERTS += external/imc/exporter/imc-alerts.yml

$(foreach dir,ppc64le host sanitized,$(BUILD)/$(dir)/external/imc/%.o) \
	tidy/external/imc/%: PART_CFLAGS += -Iinclude

# libevent dictates the parameters of its many callbacks.
$(foreach dir,ppc64le host sanitized,$(BUILD)/$(dir)/external/imc/exporter/%.o) \
	tidy/external/imc/exporter/%: PART_CFLAGS += -Wno-unused-parameter

$(BUILD)/ppc64le/hw/imc/%.o: PART_CFLAGS += -Iinclude -idirafter $(SYSROOT)/usr/include

TOOL_GUEST_OBJECTS := $(patsubst %.c,$(BUILD)/ppc64le/%.o, \
	$(filter external/imc/% external/rdma/%,$(IMC_TOOL_SOURCES)) $(COMMON_JSON_SOURCES))

$(TOOL_GUEST_OBJECTS): PART_CFLAGS += -isystem $(GUEST_LIBRARIES)/usr/include
$(TOOL_GUEST_OBJECTS): | guest-libraries

# The component's table of generations refers to its catalogs.
$(BUILD)/ppc64le/$(IMC_BUILTIN): $(IMC_BUILTIN:.o=.S) $(BUILTIN_CATALOGS) FORCE | need-cross
	$(call build,$(call assemble_catalogs,$(CROSS)gcc))

# The linker would warn that looking up names loads libraries. remote/address.c prevents that.
$(BUILD)/guest/bin/imc: $(IMC_TOOL_SOURCES:%.c=$(BUILD)/ppc64le/%.o) $(BUILD)/ppc64le/$(IMC_BUILTIN) FORCE
	$(call link,$(CROSS)gcc -static -s -Xlinker --no-warnings $(inputs) $(TOOL_GUEST_LIBS) -o $@)

$(BUILD)/imc: $(IMC_TOOL_SOURCES:%.c=$(BUILD)/host/%.o) $(BUILD)/host/$(IMC_BUILTIN) FORCE
	$(call link,$(CC) $(LDFLAGS) $(inputs) $(TOOL_HOST_LIBS) -o $@)

.PHONY: imc
imc: $(BUILD)/imc ## Build imc for this host, to read another machine's counters

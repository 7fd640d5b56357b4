# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# imc, the operator's view of the counters.

IMC_TOOL_SOURCES := $(wildcard external/imc/*.c) $(COMMON_SOURCES) $(COMMON_JSON_SOURCES)
GUEST_PROGRAMS += $(BUILD)/guest/bin/imc

$(foreach dir,ppc64le host sanitized,$(BUILD)/$(dir)/external/imc/%.o) \
	tidy/external/imc/%: PART_CFLAGS += -Iinclude

IMC_GUEST_OBJECTS := $(IMC_TOOL_SOURCES:%.c=$(BUILD)/ppc64le/%.o)
IMC_JSON_USERS := $(filter-out $(COMMON_SOURCES:%.c=$(BUILD)/ppc64le/%.o),$(IMC_GUEST_OBJECTS))

$(IMC_JSON_USERS): PART_CFLAGS += -isystem $(GUEST_JSON_C)/usr/include
$(IMC_JSON_USERS): | guest-json-c

$(BUILD)/guest/bin/imc: $(IMC_GUEST_OBJECTS) FORCE
	$(call link,$(CROSS)gcc -static -s $(inputs) \
		$(GUEST_JSON_C)/usr/lib/powerpc64le-linux-gnu/libjson-c.a -o $@)

# The host's build also has --remote, which reads catalogs as imc-catalog does.
IMC_HOST_SOURCES := $(filter-out %/no-remote.c,$(IMC_TOOL_SOURCES)) \
	$(wildcard external/imc/remote/*.c) $(COMMON_PEER_SOURCES) $(COMMON_CATALOG_SOURCES) \
	libfdt/write.c
INSTALL_PROGRAMS += $(BUILD)/imc

$(BUILD)/host/external/imc/remote/%.o tidy/external/imc/remote/%: PART_CFLAGS += $(GLIB_CFLAGS)

$(BUILD)/imc: $(IMC_HOST_SOURCES:%.c=$(BUILD)/host/%.o) $(BUILD)/host/$(IMC_BUILTIN) \
		$(BUILD)/libimc-rdma.a FORCE
	$(call link,$(CC) $(LDFLAGS) $(inputs) $(COMMON_CATALOG_LIBS) -ljson-c -lm -o $@)

.PHONY: imc
imc: $(BUILD)/imc ## Build imc for this host, to read another machine's counters

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# imc, the operator's view of the counters.

IMC_TOOL_SOURCES := $(filter-out %/static-build.c external/imc/areas/%, \
	$(wildcard external/imc/*.c external/imc/*/*.c)) $(COMMON_SOURCES) $(COMMON_JSON_SOURCES) $(wildcard external/rdma/support/*.c) \
	libfdt/write.c hw/imc/describe.c
IMC_STATIC_SOURCES := $(IMC_TOOL_SOURCES) external/imc/static-build.c $(wildcard external/rdma/lib/*.c) \
	core/lib/reason.c libfdt/check.c libfdt/read.c hw/imc/generation.c
GUEST_PROGRAMS += $(BUILD)/guest/bin/imc

$(foreach dir,ppc64le host sanitized,$(BUILD)/$(dir)/external/imc/%.o) \
	tidy/external/imc/%: PART_CFLAGS += -Iinclude

$(foreach dir,external/imc libfdt core/lib hw/imc,$(BUILD)/ppc64le/$(dir)/%.o): \
	PART_CFLAGS += -Iinclude -idirafter $(SYSROOT)/usr/include

IMC_JSON_USERS := $(patsubst %.c,$(BUILD)/ppc64le/%.o, \
	$(filter external/imc/%,$(IMC_STATIC_SOURCES)) $(COMMON_JSON_SOURCES))

$(IMC_JSON_USERS): PART_CFLAGS += -isystem $(GUEST_JSON_C)/usr/include
$(IMC_JSON_USERS): | guest-json-c

# The component's table of generations refers to its catalogs.
$(BUILD)/ppc64le/$(IMC_BUILTIN): $(IMC_BUILTIN:.o=.S) $(BUILTIN_CATALOGS) FORCE | need-cross
	$(call build,$(call assemble_catalogs,$(CROSS)gcc))

# The linker would warn that looking up names loads libraries. static-build.c prevents that.
$(BUILD)/guest/bin/imc: $(IMC_STATIC_SOURCES:%.c=$(BUILD)/ppc64le/%.o) $(BUILD)/ppc64le/$(IMC_BUILTIN) FORCE
	$(call link,$(CROSS)gcc -static -s -Xlinker --no-warnings $(inputs) \
		$(GUEST_JSON_C)/usr/lib/powerpc64le-linux-gnu/libjson-c.a \
		$(SYSROOT)/usr/lib/powerpc64le-linux-gnu/libfdt.a -o $@)

# The host's build also has --catalog, which it reads as imc-catalog does.
IMC_HOST_SOURCES := $(IMC_TOOL_SOURCES) $(wildcard external/imc/areas/*.c) $(COMMON_CATALOG_SOURCES)
INSTALL_PROGRAMS += $(BUILD)/imc
INSTALL_CATALOGS += $(wildcard hw/catalogs/*.dts)

$(BUILD)/host/external/imc/areas/%.o tidy/external/imc/areas/%: PART_CFLAGS += $(GLIB_CFLAGS)

$(BUILD)/imc: $(IMC_HOST_SOURCES:%.c=$(BUILD)/host/%.o) $(BUILD)/host/$(IMC_BUILTIN) \
		$(BUILD)/libimc-rdma.a FORCE
	$(call link,$(CC) $(LDFLAGS) $(inputs) $(COMMON_CATALOG_LIBS) -ljson-c -lm -o $@)

.PHONY: imc
imc: $(BUILD)/imc ## Build imc for this host, to read another machine's counters

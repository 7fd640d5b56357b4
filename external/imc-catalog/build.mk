# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The host tool for IMC catalogs, built from the firmware's own parsers.

CATALOG_TOOL := $(BUILD)/imc-catalog

# The writers do no I/O. They need -Iinclude, GLib, FLASH_SOURCES and -llzma.
CATALOG_PACK_SOURCES := $(addprefix external/imc-catalog/,pack-container.c pack-flash.c)

$(foreach kind,host sanitized,$(BUILD)/$(kind)/external/imc-catalog/%.o) \
tidy/external/imc-catalog/%: PART_CFLAGS += -Iinclude $(GLIB_CFLAGS)

$(CATALOG_TOOL): $(patsubst %.c,$(BUILD)/host/%.o,$(wildcard external/imc-catalog/*.c) \
		$(COMMON_SOURCES) $(COMMON_JSON_SOURCES) $(COMMON_CATALOG_SOURCES)) \
		$(BUILD)/host/$(IMC_BUILTIN) FORCE
	$(call link,$(CC) $(LDFLAGS) $(inputs) $(COMMON_CATALOG_LIBS) -ljson-c -o $@)

.PHONY: imc-catalog
imc-catalog: $(CATALOG_TOOL) ## Build the tool that packs, lists and checks catalogs

INSTALL_CATALOGS += $(wildcard hw/catalogs/*.dts)

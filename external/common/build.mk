# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Code that several tools share. A tool includes it as "external/common/NAME.h", defines
# this_program (see message.h), and links the lists that it needs.

# These need only the C library.
COMMON_SOURCES := $(addprefix external/common/,arguments.c descriptors.c memory.c message.c number.c \
	linux/mapped.c linux/service.c pacing.c quantity.c replace.c secret.c text.c)

# This needs -ljson-c.
COMMON_JSON_SOURCES := external/common/json.c

# These read a catalog from a file. They need the built-in catalogs and COMMON_CATALOG_LIBS.
COMMON_CATALOG_SOURCES := $(wildcard external/common/catalog/*.c) $(FLASH_SOURCES) \
	$(CATALOG_PARSER_SOURCES)
COMMON_CATALOG_LIBS = $(GLIB_LIBS) -lfdt -llzma

$(BUILD)/host/external/common/catalog/%.o tidy/external/common/catalog/%: \
	PART_CFLAGS += -Iinclude $(GLIB_CFLAGS)

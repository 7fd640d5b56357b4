# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# This file holds what every part shares. Each part keeps its own rules in a
# build.mk beside its sources. A "## text" comment after a target is its help.

VERSION := 0.2.0
BUILD := build
CROSS ?= powerpc64le-linux-gnu-

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:

ifneq ($(V),1)
.SILENT:
endif

# $(call build,COMMAND) is the recipe of every rule that makes a file, and the
# rule has FORCE among its prerequisites. COMMAND runs if the file is out of
# date, or was made by another command. So a change of flags, or an input that
# is gone, gives the same result as a clean build. COMMAND names its inputs as
# $(inputs), and any comma in it must come from a variable.
build = $(if $(call is_stale,$(strip $(1))),$(2) mkdir -p $(@D) $(dir $(record)) && \
	rm -f $(record) && $(1) && printf %s $(call quote,$(strip $(1))) >$(record))
inputs = $(filter-out FORCE,$^)

# The same, with a line of progress. Standard output belongs to CMD.
link = $(call build,$(1),echo '  making $@' >&2 &&)

# The source's mode is part of the command, since chmod leaves its time alone.
copy = $(call build,rm -rf $@ && install -m $(shell stat -c %a $<) $< $@)

record = $(BUILD)/.commands/$(@:$(BUILD)/%=%).command
is_stale = $(or $(filter-out FORCE,$?),$(filter-out $(wildcard $^),$(inputs)), \
	$(call differ,$(1),$(file <$(record))))
differ = $(subst x$(1),,x$(2))$(subst x$(2),,x$(1))
quote = '$(subst ','\'',$(1))'
comma := ,

# $(call prune,FOLDER,FILES) removes all other files from a folder that is used whole.
prune = { [ ! -d $(1) ] || find $(1:./%=%) ! -type d $(foreach f,$(2),! -path $(f:./%=%)) -delete; }

COMMON_CFLAGS := -std=gnu11 -g -Wall -Wextra -Werror -Wshadow \
	-Wmissing-prototypes -Wvla -ffile-prefix-map="$$PWD"=. \
	-iquote . -DTELEMARK_VERSION='"$(VERSION)"'
HOST_CFLAGS := $(COMMON_CFLAGS) -O2 -D_GNU_SOURCE
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all

# Left to the shell: pkg-config may not be installed yet when make starts.
GLIB_CFLAGS = $$(pkg-config --cflags glib-2.0 | sed 's/-I/-isystem /g')
GLIB_LIBS = $$(pkg-config --libs glib-2.0)

# Objects for the host, for host tests and for the guest's Linux. A part adds
# its flags to PART_CFLAGS with a pattern-specific variable.
$(BUILD)/host/%.o: %.c FORCE | need-host
	$(call build,$(CC) $(HOST_CFLAGS) $(PART_CFLAGS) $(CFLAGS) -fPIC -MMD -MP -c $< -o $@)

$(BUILD)/sanitized/%.o: %.c FORCE | need-host need-unit
	$(call build,$(CC) $(HOST_CFLAGS) $(PART_CFLAGS) $(SANITIZE) -O1 -MMD -MP -c $< -o $@)

$(BUILD)/ppc64le/%.o: %.c FORCE | need-cross
	$(call build,$(CROSS)gcc $(HOST_CFLAGS) $(PART_CFLAGS) -MMD -MP -c $< -o $@)

include external/launcher/variables.mk external/setup/variables.mk
include external/setup/build.mk core/build.mk
include $(filter-out external/setup/%,$(wildcard external/*/build.mk))
include $(sort $(shell find test/support -name build.mk))
include $(sort $(shell find test -mindepth 2 -name build.mk ! -path 'test/support/*')) test/build.mk
-include $(shell find $(BUILD) -path '*/skiboot/*/tree' -prune -o -name '*.d' -type f -print 2>/dev/null)

.PHONY: all clean help FORCE
all: $(BUILD)/telemark.lid ## Build the firmware image (the default)

clean: ## Remove what was built; downloads stay in the cache
	rm -rf $(BUILD)

help: ## List these targets
	grep -hE '^[a-z-]+:.*## ' $(filter-out %.d,$(MAKEFILE_LIST)) | sort | \
		awk -F ':.*## ' '{ printf "  make %-12s %s\n", $$1, $$2 }'
	printf '\n%s\n' "$$RUN_HELP"

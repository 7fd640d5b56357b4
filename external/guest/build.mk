# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# $(BUILD)/guest is copied over every guest's root. A part adds a program or a
# script to the guest's /bin by naming its file in GUEST_PROGRAMS.

include external/guest/perf/build.mk external/guest/workload/build.mk

GUEST := $(BUILD)/guest
GUEST_FILES := $(patsubst external/guest/root/%,$(GUEST)/%, \
	$(sort $(shell find external/guest/root -type f)))
GUEST_PROGRAMS += $(GUEST)/bin/telemark-session
GUEST_HEADER := $(GUEST)/usr/local/include/imc-region.h

$(GUEST_FILES): $(GUEST)/%: external/guest/root/% FORCE | prune-guest
	$(copy)

# For a compiler in the guest.
$(GUEST_HEADER): external/imc/imc-region.h FORCE | prune-guest
	$(copy)

$(GUEST)/bin/telemark-session: $(patsubst %.c,$(BUILD)/ppc64le/%.o, \
		$(wildcard external/guest/session/*.c external/guest/session/*/*.c) \
		$(patsubst %,external/common/%.c,linux/mapped memory message text)) FORCE
	$(call link,$(CROSS)gcc -static -s $(inputs) -o $@)

# Expanded late, because parts that are read after this one add to the list.
.SECONDEXPANSION:
.PHONY: guest prune-guest
guest: $(GUEST_FILES) $(PERF_PRELOAD) $(GUEST_HEADER) $$(GUEST_PROGRAMS)
	for program in $(filter-out $(GUEST)/bin/%,$(GUEST_PROGRAMS)); do \
		cmp -s $$program $(GUEST)/bin/$${program##*/} || cp $$program $(GUEST)/bin || exit; \
	done
	find $(GUEST) -type d -empty -delete

# First, since a file that is gone may be in the way of a new folder.
prune-guest:
	$(call prune,$(GUEST),$(GUEST_FILES) $(PERF_PRELOAD) $(GUEST_HEADER) \
		$(addprefix $(GUEST)/bin/,$(notdir $(GUEST_PROGRAMS))))

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# The guest's program of known work. It keeps its symbols for perf report.

WORKLOAD := $(BUILD)/workload
GUEST_PROGRAMS += $(WORKLOAD)

$(WORKLOAD): $(patsubst %.c,$(BUILD)/ppc64le/%.o,$(wildcard external/guest/workload/*.c)) FORCE
	$(call link,$(CROSS)gcc -static -Xlinker --strip-debug $(inputs) -o $@)

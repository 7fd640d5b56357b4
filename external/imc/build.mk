# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# imc, the operator's view of the counters.

IMC_TOOL_SOURCES := $(wildcard external/imc/*.c)
GUEST_PROGRAMS += $(BUILD)/guest/bin/imc

$(foreach dir,ppc64le host sanitized,$(BUILD)/$(dir)/external/imc/%.o) \
	tidy/external/imc/%: PART_CFLAGS += -Iinclude

$(BUILD)/guest/bin/imc: $(IMC_TOOL_SOURCES:%.c=$(BUILD)/ppc64le/%.o)
	$(call say,LD)
	$(CROSS)gcc -static -s $^ -o $@

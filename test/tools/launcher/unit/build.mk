# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The launcher's logic, with no QEMU and no download: each test-*.c is a program.

LAUNCHER_UNIT := test/tools/launcher/unit
LAUNCHER_UNIT_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard $(LAUNCHER_UNIT)/test-*.c))
UNIT_TESTS += $(LAUNCHER_UNIT_PROGRAMS)

$(BUILD)/sanitized/external/launcher/%.o: PART_CFLAGS += $(LAUNCHER_CFLAGS)
$(BUILD)/sanitized/$(LAUNCHER_UNIT)/%.o tidy/$(LAUNCHER_UNIT)/%: \
	PART_CFLAGS += $(LAUNCHER_CFLAGS) -Itest/support

# rig.c stands in for these functions.
LAUNCHER_WRAPS := $(addprefix -Wl$(comma)--wrap=,fail complain path_of_own path_fetch path_in_cache \
	path_check_ahead tool_text_of)

$(LAUNCHER_UNIT_PROGRAMS): $(BUILD)/%: $(BUILD)/sanitized/%.o \
		$(patsubst %.c,$(BUILD)/sanitized/%.o,$(LAUNCHER_UNIT)/rig.c test/support/unit.c \
			$(filter-out %/main.c,$(LAUNCHER_SOURCES)) $(OPAL_TRACE_SOURCES) $(COMMON_SOURCES)) FORCE
	$(call link,$(CC) $(SANITIZE) $(LAUNCHER_WRAPS) $(inputs) -lcmocka $(LAUNCHER_LIBS) -o $@)

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The code that the tools share: each test-*.c is a program.

COMMON_TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard test/tools/common/test-*.c))
UNIT_TESTS += $(COMMON_TEST_PROGRAMS)

$(BUILD)/sanitized/test/tools/common/%.o tidy/test/tools/common/%: \
	PART_CFLAGS += -Iinclude -Itest/support

$(COMMON_TEST_PROGRAMS): $(BUILD)/%: $(BUILD)/sanitized/%.o \
		$(patsubst %.c,$(BUILD)/sanitized/%.o,test/tools/common/program.c \
			test/support/unit.c $(COMMON_SOURCES) $(COMMON_JSON_SOURCES)) FORCE
	$(call link,$(CC) $(SANITIZE) $(inputs) -lcmocka -ljson-c -o $@)

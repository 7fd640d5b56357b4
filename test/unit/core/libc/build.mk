# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Host tests of the firmware's C library, under ASan and UBSan. Each function is
# renamed to firmware_NAME, so that a test can compare it with the host's.

LIBC_TESTS := $(addprefix $(BUILD)/test/unit/core/libc/,test-format test-string)
UNIT_TESTS += $(LIBC_TESTS)

LIBC_FUNCTIONS := snprintf vsnprintf memchr memcmp memcpy memmove memset \
	strchr strcmp strlen strncmp strnlen strrchr

# Without the -fno- flags, GCC may turn a loop under test into a call to the host's library.
$(BUILD)/sanitized/core/libc/%.o: PART_CFLAGS += -U_FORTIFY_SOURCE -fno-builtin \
	-fno-tree-loop-distribute-patterns $(foreach f,$(LIBC_FUNCTIONS),-D$(f)=firmware_$(f))

$(BUILD)/sanitized/test/unit/core/libc/%.o tidy/test/unit/core/libc/%: \
	PART_CFLAGS += -Iinclude -Itest/support

$(LIBC_TESTS): $(BUILD)/test/unit/core/libc/test-%: $(addprefix $(BUILD)/sanitized/, \
		test/unit/core/libc/test-%.o core/libc/%.o core/lib/reason.o test/support/unit.o) FORCE
	$(call link,$(CC) $(SANITIZE) $(UNIT_LDFLAGS) $(inputs) -lcmocka -o $@)

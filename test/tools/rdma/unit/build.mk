# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The RDMA library's core on a simulated network: each test-*.c is a program.

RDMA_UNIT_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard test/tools/rdma/unit/test-*.c))
UNIT_TESTS += $(RDMA_UNIT_PROGRAMS)

$(BUILD)/sanitized/test/tools/rdma/unit/%.o tidy/test/tools/rdma/unit/%: \
	PART_CFLAGS += $(RDMA_CFLAGS) -Itest/support

$(RDMA_UNIT_PROGRAMS): $(BUILD)/%: $(BUILD)/sanitized/%.o \
		$(patsubst %.c,$(BUILD)/sanitized/%.o,test/tools/rdma/unit/rig.c \
			test/tools/rdma/unit/network.c test/support/unit.c $(RDMA_CORE_SOURCES)) FORCE
	$(call link,$(CC) $(SANITIZE) $(inputs) -lcmocka -pthread -o $@)

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The RDMA library's core on a simulated network: each test-*.c is a program.

RDMA_UNIT_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard test/rdma-unit/test-*.c))
UNIT_TESTS += $(RDMA_UNIT_PROGRAMS)

$(BUILD)/sanitized/test/rdma-unit/%.o tidy/test/rdma-unit/%: \
	PART_CFLAGS += $(RDMA_CFLAGS) -Itest/unit

$(RDMA_UNIT_PROGRAMS): $(BUILD)/%: $(BUILD)/sanitized/%.o \
		$(patsubst %.c,$(BUILD)/sanitized/%.o,test/rdma-unit/rig.c \
			test/rdma-unit/network.c test/unit/unit.c $(RDMA_CORE_SOURCES)) FORCE
	$(call link,$(CC) $(SANITIZE) $(inputs) -lcmocka -pthread -o $@)

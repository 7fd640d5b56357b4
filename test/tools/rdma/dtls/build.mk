# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The RDMA library's DTLS layer on a simulated network.

DTLS_RIG_SOURCES := test/tools/rdma/dtls/hosts.c $(RDMA_CORE_SOURCES) \
	$(filter-out %/udp-keyed.c,$(RDMA_DTLS_SOURCES))
DTLS_UNIT_PROGRAM := $(BUILD)/test/tools/rdma/dtls/test-dtls
UNIT_TESTS += $(DTLS_UNIT_PROGRAM)

$(BUILD)/sanitized/test/tools/rdma/dtls/%.o tidy/test/tools/rdma/dtls/%: \
	PART_CFLAGS += $(RDMA_CFLAGS) -Itest/support

$(DTLS_UNIT_PROGRAM): $(patsubst %.c,$(BUILD)/sanitized/%.o,test/tools/rdma/dtls/test-dtls.c \
		test/support/unit.c $(DTLS_RIG_SOURCES)) FORCE
	$(call link,$(CC) $(SANITIZE) $(inputs) -lcmocka $(TOOL_HOST_LIBS) -o $@)

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Counters that are read over the network.

TESTS += test/tools/imc/remote/made-up-area.sh test/tools/imc/remote/ram-file.sh \
	test/tools/imc/remote/running-guest.sh,power9
MATRIX_TESTS += test/tools/imc/remote/running-guest.sh,power10 test/tools/imc/remote/running-guest.sh,power11
TEST_NEEDS.test/tools/imc/remote/ += $(BUILD)/imc $(BUILD)/imc-rdma $(BUILTIN_CATALOGS) fetched/prometheus

MADE_UP_NODE := $(BUILD)/test/tools/imc/made-up-node
$(BUILD)/host/test/tools/imc/remote/%.o tidy/test/tools/imc/remote/%: PART_CFLAGS += -Iinclude

$(MADE_UP_NODE): $(patsubst %.c,$(BUILD)/host/%.o,test/tools/imc/remote/made-up-node.c \
		external/imc/remote/directory-write.c external/imc/sample/gap.c external/imc/sample/metric.c \
		$(COMMON_SOURCES) external/rdma/support/peer.c) $(RDMA_LIBRARY) FORCE
	$(call link,$(CC) $(LDFLAGS) $(inputs) -o $@)

TESTS += test/tools/imc/remote/many-nodes.sh test/tools/imc/remote/two-guests.sh
TEST_NEEDS.test/tools/imc/remote/many-nodes.sh += $(MADE_UP_NODE)
BENCH_NEEDS += $(MADE_UP_NODE) $(BUILD)/imc

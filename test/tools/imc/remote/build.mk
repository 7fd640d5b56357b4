# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Counters that are read over the network.

TESTS += $(addprefix test/tools/imc/remote/,many-nodes.sh keys.sh ram-file.sh running-guest.sh$(comma)power9)
MATRIX_TESTS += $(addprefix test/tools/imc/remote/,distant-nodes.sh two-guests.sh running-guest.sh$(comma)power10)
TEST_NEEDS.test/tools/imc/remote/ += $(BUILD)/imc $(BUILD)/imc-rdma
TEST_NEEDS.test/tools/imc/remote/two-guests.sh += fetched/prometheus

MADE_UP_NODE := $(BUILD)/test/tools/imc/made-up-node
$(BUILD)/host/test/tools/imc/remote/%.o tidy/test/tools/imc/remote/%: PART_CFLAGS += -Iinclude

$(MADE_UP_NODE): $(patsubst %.c,$(BUILD)/host/%.o,test/tools/imc/remote/made-up-node.c \
		$(wildcard external/imc/remote/directory*.c external/imc/sample/*.c) \
		$(COMMON_SOURCES) $(RDMA_NETWORK_SOURCES)) $(RDMA_LIBRARY) FORCE
	$(call link,$(CC) $(LDFLAGS) $(inputs) $(TOOL_HOST_LIBS) -lm -o $@)

TEST_NEEDS.test/tools/imc/remote/many-nodes.sh += $(MADE_UP_NODE) fetched/prometheus
TEST_NEEDS.test/tools/imc/remote/keys.sh += $(MADE_UP_NODE)

SLOW_LINK := $(BUILD)/test/tools/imc/slow-link
$(SLOW_LINK): $(BUILD)/host/test/tools/imc/remote/slow-link.o FORCE
	$(call link,$(CC) $(LDFLAGS) $(inputs) -o $@)

TEST_NEEDS.test/tools/imc/remote/distant-nodes.sh += $(MADE_UP_NODE) $(SLOW_LINK)
BENCH_NEEDS += $(MADE_UP_NODE) $(BUILD)/imc

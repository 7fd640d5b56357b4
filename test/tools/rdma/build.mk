# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Tests of imc-rdma on real sockets, each in network namespaces of its own.

TESTS += $(addprefix test/tools/rdma/,commands.sh keys.sh link.sh bulk.sh$(comma)64 old-linux.sh \
	pauses.sh$(comma)0)
MATRIX_TESTS += $(addprefix test/tools/rdma/,commands.sh$(comma)--no-key link.sh$(comma)--no-key \
	bulk.sh$(comma)256 bulk.sh$(comma)256$(comma)--no-key pauses.sh$(comma)35 pauses.sh$(comma)35$(comma)--no-key)
TEST_NEEDS.test/tools/rdma/ += $(RDMA_TOOL) $(BUILD)/rdma-ticker

$(BUILD)/rdma-ticker: $(BUILD)/host/test/tools/rdma/ticker.o FORCE
	$(call link,$(CC) $(inputs) -o $@)

TEST_NEEDS.test/tools/rdma/old-linux.sh += $(BUILD)/as-old-linux $(BUILD)/imc \
	$(BUILD)/test/tools/imc/made-up-node

$(BUILD)/as-old-linux: $(BUILD)/host/test/tools/rdma/as-old-linux.o FORCE
	$(call link,$(CC) $(inputs) -o $@)

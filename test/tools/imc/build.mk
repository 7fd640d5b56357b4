# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The imc program: its escaping and its errors on the host, the rest in Linux.

$(BUILD)/sanitized/test/tools/imc/%.o tidy/test/tools/imc/%: PART_CFLAGS += -Iexternal/imc

$(BUILD)/test/tools/imc/test-text: $(BUILD)/sanitized/test/tools/imc/test-text.o \
		$(BUILD)/sanitized/external/imc/text.o FORCE
	$(call link,$(CC) $(SANITIZE) $(inputs) -lcmocka -o $@)

$(BUILD)/test/tools/imc/imc: $(IMC_TOOL_SOURCES:%.c=$(BUILD)/sanitized/%.o) FORCE
	$(call link,$(CC) $(SANITIZE) $(inputs) -o $@)

UNIT_TESTS += $(BUILD)/test/tools/imc/test-text
TESTS += test/tools/imc/no-imc.sh test/tools/imc/counting.sh,power9,hotplug \
	test/tools/imc/counting.sh,power10,busy test/tools/imc/damaged.sh test/tools/imc/on-skiboot.sh,power9
MATRIX_TESTS += test/tools/imc/counting.sh,power9,busy test/tools/imc/counting.sh,power10,hotplug \
	test/tools/imc/counting.sh,power11,busy test/tools/imc/on-skiboot.sh,power10 test/tools/imc/in-kdump.sh
TEST_NEEDS += $(BUILD)/test/tools/imc/imc
TESTS += test/tools/imc/top.sh

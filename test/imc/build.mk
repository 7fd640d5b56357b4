# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The imc program: its escaping and its errors on the host, the rest in Linux.

$(BUILD)/sanitized/test/imc/%.o tidy/test/imc/%: PART_CFLAGS += -Iexternal/imc

$(BUILD)/test/imc/test-text: $(BUILD)/sanitized/test/imc/test-text.o \
		$(BUILD)/sanitized/external/imc/text.o FORCE
	$(call link,$(CC) $(SANITIZE) $(inputs) -lcmocka -o $@)

$(BUILD)/test/imc/imc: $(IMC_TOOL_SOURCES:%.c=$(BUILD)/sanitized/%.o) FORCE
	$(call link,$(CC) $(SANITIZE) $(inputs) -o $@)

UNIT_TESTS += $(BUILD)/test/imc/test-text
TESTS += test/imc/no-imc.sh test/imc/counting.sh,power9,hotplug \
	test/imc/counting.sh,power10,busy test/imc/damaged.sh test/imc/on-skiboot.sh,power9
MATRIX_TESTS += test/imc/counting.sh,power9,busy test/imc/counting.sh,power10,hotplug \
	test/imc/counting.sh,power11,busy test/imc/on-skiboot.sh,power10 test/imc/in-kdump.sh
TEST_NEEDS += $(BUILD)/test/imc/imc
TESTS += test/imc/top.sh

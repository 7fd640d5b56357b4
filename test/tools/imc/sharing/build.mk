# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Several users of the cores' engines at once, and engines that fail.

IMC_SHARING := test/tools/imc/sharing

$(BUILD)/$(IMC_SHARING)/as-nobody: $(BUILD)/ppc64le/$(IMC_SHARING)/as-nobody.o FORCE
	$(call link,$(CROSS)gcc -static $(inputs) -o $@)
tidy/$(IMC_SHARING)/as-nobody.c: PART_CFLAGS += --target=powerpc64le-linux-gnu

TESTS += $(IMC_SHARING)/shuffle.sh,10,6
MATRIX_TESTS += $(IMC_SHARING)/lending.sh $(IMC_SHARING)/lending.sh,--kernel=6.1 \
	$(IMC_SHARING)/failing.sh,powernv9 $(IMC_SHARING)/failing.sh,powernv10 \
	$(IMC_SHARING)/shuffle.sh,10,20 \
	$(IMC_SHARING)/shuffle.sh,2,80 $(IMC_SHARING)/shuffle.sh,3,80,--machine=powernv10 \
	$(IMC_SHARING)/shuffle.sh,4,80,--kernel=6.1 $(IMC_SHARING)/shuffle.sh,5,80,--kernel=latest

$(foreach script,failing lending shuffle, \
	$(eval TEST_NEEDS.$(IMC_SHARING)/$(script).sh += $$(LINUX_NEEDS)))
TEST_NEEDS.$(IMC_SHARING)/lending.sh += $(BUILD)/$(IMC_SHARING)/as-nobody

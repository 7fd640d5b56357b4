# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The options of imc stat. ../unit/build.mk builds the test-NAME.c here too.

TESTS += test/tools/imc/stat/stat.sh,powernv10
MATRIX_TESTS += test/tools/imc/stat/stat.sh,powernv9 \
	$(foreach kernel,6.1 latest,test/tools/imc/stat/stat.sh,powernv9,--kernel=$(kernel))
TEST_NEEDS.test/tools/imc/stat/stat.sh += $(LINUX_NEEDS) fetched/qemu-latest

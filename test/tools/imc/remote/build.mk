# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# A node's nest counters, read from another network namespace.

TESTS += test/tools/imc/remote/made-up-area.sh test/tools/imc/remote/ram-file.sh \
	test/tools/imc/remote/running-guest.sh,power9
MATRIX_TESTS += test/tools/imc/remote/running-guest.sh,power10 test/tools/imc/remote/running-guest.sh,power11
TEST_NEEDS += $(BUILD)/imc $(BUILD)/imc-rdma $(BUILTIN_CATALOGS)

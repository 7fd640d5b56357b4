# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# A node's nest counters, read from another network namespace.

TESTS += test/remote/made-up-area.sh test/remote/ram-file.sh \
	test/remote/running-guest.sh,power9
MATRIX_TESTS += test/remote/running-guest.sh,power10 test/remote/running-guest.sh,power11
TEST_NEEDS += $(BUILD)/imc $(BUILD)/imc-rdma $(BUILTIN_CATALOGS)

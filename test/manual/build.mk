# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The commands of the manual. Each page with slow examples gets a checkout of its own.

TESTS += test/manual/examples.sh
MATRIX_TESTS += $(addprefix test/manual/examples.sh$(comma), \
	$(shell grep -l '^...sh slow' doc/*.md doc/*/*.md))
TEST_NEEDS.test/manual/ += $(LINUX_NEEDS) imc imc-rdma imc-catalog

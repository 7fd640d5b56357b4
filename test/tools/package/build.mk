# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Tests of installing and packaging.

TESTS += test/tools/package/install.sh
TEST_NEEDS.test/tools/package/install.sh += $(LINUX_NEEDS) $(INSTALL_NEEDS) need-deb

MATRIX_TESTS += test/tools/package/policy.sh test/tools/package/services.sh
TEST_NEEDS.test/tools/package/policy.sh += deb need-policy
TEST_NEEDS.test/tools/package/services.sh += $(LINUX_NEEDS) tools-deb need-images

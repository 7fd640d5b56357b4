# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Tests of installing and packaging.

TESTS += test/tools/package/install.sh
TEST_NEEDS.test/tools/package/ += $(LINUX_NEEDS) $(INSTALL_NEEDS) need-deb

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The test runner's own test.

UNIT_TESTS += test/support/runner.sh

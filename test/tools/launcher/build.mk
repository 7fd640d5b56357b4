# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Tests of the launcher's promises.

TESTS += $(addprefix test/tools/launcher/,refusals.sh choices.sh engine.sh command.sh endings.sh shell.sh \
	selftest.sh)
TEST_NEEDS += $(RUN_NEEDS)

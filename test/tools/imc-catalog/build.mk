# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Tests of the catalog tool. None boots a machine.

TESTS += $(addprefix test/tools/imc-catalog/,forms.sh refusals.sh findings.sh ibm.sh)
TEST_NEEDS.test/tools/imc-catalog/ += $(CATALOG_TOOL) need-dtc

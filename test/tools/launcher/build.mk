# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Tests of the launcher's promises.

TESTS += $(addprefix test/tools/launcher/,refusals.sh choices.sh engine.sh command.sh endings.sh shell.sh \
	selftest.sh full-disk.sh packages.sh$(comma)20)
TESTS += test/tools/launcher/own-programs.sh
TEST_NEEDS += $(RUN_NEEDS) $(RDMA_TOOL)

DEVICE_TEST := test/tools/launcher/devices.sh
TESTS += $(DEVICE_TEST),--machine=powernv10
MATRIX_TESTS += test/tools/launcher/own-root.sh test/tools/launcher/own-kernel.sh \
	test/tools/launcher/packages.sh,500 \
	$(DEVICE_TEST),--machine=powernv9 \
	$(DEVICE_TEST),--machine=powernv11,--kernel=latest $(DEVICE_TEST),--kernel=6.1,--qemu=7.2 \
	$(DEVICE_TEST),--bios=skiboot $(DEVICE_TEST),--bios=skiboot-telemark,--kernel=6.12-64k

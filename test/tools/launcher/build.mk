# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Tests of the launcher's promises.

TESTS += $(addprefix test/tools/launcher/,refusals.sh choices.sh engine.sh command.sh endings.sh shell.sh \
	selftest.sh)
TESTS += $(addprefix test/tools/launcher/,own-programs.sh saving.sh system.sh)
MATRIX_TESTS += test/tools/launcher/saving.sh,whole test/tools/launcher/full-disk.sh
TEST_NEEDS.test/tools/launcher/ += $(LINUX_NEEDS)
TEST_NEEDS.test/tools/launcher/choices.sh += $(OTHER_QEMUS)
TEST_NEEDS.test/tools/launcher/own-programs.sh += fetched-guest-packages
TEST_NEEDS.test/tools/launcher/packages.sh += fetched-guest-packages

.PHONY: fetched-guest-packages
fetched-guest-packages: | need-run
	$(FETCH) packages numactl prometheus-node-exporter python3-minimal util-linux >/dev/null

TESTS += test/tools/launcher/gdb.sh
MATRIX_TESTS += test/tools/launcher/gdb.sh,big test/tools/launcher/gdb.sh,little
TEST_NEEDS.test/tools/launcher/gdb.sh,big += skiboot-if-possible
TEST_NEEDS.test/tools/launcher/gdb.sh,little += little-skiboot-if-possible

DEVICE_TEST := test/tools/launcher/devices.sh
MATRIX_TESTS += test/tools/launcher/own-root.sh test/tools/launcher/own-kernel.sh \
	test/tools/launcher/packages.sh,500 \
	$(DEVICE_TEST),--machine=powernv9 $(DEVICE_TEST),--machine=powernv10 \
	$(DEVICE_TEST),--machine=powernv11,--kernel=latest $(DEVICE_TEST),--kernel=6.1,--qemu=7.2 \
	$(DEVICE_TEST),--bios=skiboot $(DEVICE_TEST),--bios=skiboot-telemark,--kernel=6.12-64k
TEST_NEEDS.$(DEVICE_TEST) += $(RDMA_TOOL)
TEST_NEEDS.$(DEVICE_TEST),--bios += skiboot-if-possible

MATRIX_TESTS += test/tools/launcher/boot-disk.sh
TEST_NEEDS.test/tools/launcher/boot-disk.sh += need-images

SHARE_TEST := test/tools/launcher/shares.sh
SHARE_PROGRAMS := $(addprefix $(BUILD)/test/tools/launcher/share-,traffic map create handles)
$(SHARE_PROGRAMS): $(BUILD)/test/tools/launcher/%: $(BUILD)/ppc64le/test/tools/launcher/guest/%.o FORCE
	$(call link,$(CROSS)gcc -static $(inputs) -o $@)
$(BUILD)/test/tools/launcher/share-traffic-host: $(BUILD)/host/test/tools/launcher/guest/share-traffic.o FORCE
	$(call link,$(CC) $(LDFLAGS) $(inputs) -o $@)
TESTS += $(SHARE_TEST),1
MATRIX_TESTS += $(SHARE_TEST),2,--kernel=6.1 $(SHARE_TEST),3,--kernel=latest
TEST_NEEDS.test/tools/launcher/shares.sh += $(SHARE_PROGRAMS) $(BUILD)/test/tools/launcher/share-traffic-host

MATRIX_TESTS += $(addprefix test/tools/launcher/loop/,bisect.sh kernel-files.sh modules.sh)

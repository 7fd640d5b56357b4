# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Linux on the real image. A test is boot.sh and its settings.

# POWER9 and POWER10 meet each older QEMU, SMT4 or big cores, and two chips.
# Each older kernel boots once at least. The newest is left to the matrix, with Power11.
# The repeated boots are on QEMU 7.2, which has no model and so skips the slow checks.
LINUX_QUICK := machine=powernv9,qemu=10.0,kernel=6.12,threads=4,selftest
LINUX_SAMPLE := \
	machine=powernv10,qemu=10.0,kernel=6.12-64k,cores=1,threads=8 \
	machine=powernv9,qemu=7.2,kernel=6.1,cores=1,chips=2,kexec,reboot \
	machine=powernv10,qemu=7.2,kernel=6.12,cores=1,chips=2,ramless

# Linux 6.1's spin locks can stall for minutes with 16 threads on a small host, and rarely with 8.
# So it gets few threads or one core, and only later kernels take a big core offline.
LINUX_SHAPES := \
	$(foreach qemu,qemu=7.2 qemu=10.0, \
		$(foreach kernel,6.1 6.12 6.12-64k,$(qemu),kernel=$(kernel),chips=2,kexec,reboot) \
		$(foreach chips,4 8 16,$(qemu),cores=1,chips=$(chips)) \
		$(qemu),chips=2,ramless) \
	$(foreach kernel,6.12 6.12-64k, \
		$(foreach threads,4 8,kernel=$(kernel),threads=$(threads),kexec)) \
	kernel=6.1,threads=2,kexec kernel=6.1,cores=1,threads=8,kexec \
	threads=2,reboot cores=1,chips=2,threads=8

# Linux 6.12's idle threads spin on Power11, so that pair gets few of them.
LINUX_MATRIX := \
	machine=powernv11,qemu=latest,kernel=latest,cores=1,chips=2 \
	machine=powernv10,qemu=10.0,kernel=6.12-64k,cores=1,chips=2,threads=8,dead=0 \
	machine=powernv9,qemu=10.0,kernel=6.1,threads=4,selftest \
	$(foreach qemu,7.2 10.0,machine=powernv9,qemu=$(qemu),cores=24 \
		machine=powernv10,qemu=$(qemu),cores=32) \
	$(foreach shape,$(LINUX_SHAPES),machine=powernv9,$(shape) machine=powernv10,$(shape)) \
	$(foreach machine,powernv9 powernv10 powernv11, \
		machine=$(machine),qemu=latest,kernel=latest,chips=2,selftest) \
	$(foreach machine,powernv9 powernv10, \
		machine=$(machine),qemu=latest,kernel=6.12,threads=8,kexec,reboot) \
	machine=powernv11,qemu=latest,kernel=latest,threads=8,kexec,reboot \
	machine=powernv11,qemu=latest,kernel=6.12,cores=1,chips=2,kexec,reboot \
	machine=powernv9,qemu=10.0,kernel=latest,chips=2,kexec \
	machine=powernv11,qemu=latest,kernel=latest,chips=2,kexec

QUICK_TESTS += test/boot/linux/boot.sh,$(LINUX_QUICK)
TESTS += $(foreach settings,$(LINUX_SAMPLE),test/boot/linux/boot.sh,$(settings))
MATRIX_TESTS += $(foreach settings,$(LINUX_MATRIX),test/boot/linux/boot.sh,$(settings))
MATRIX_TESTS += test/boot/linux/deep-stop.sh \
	$(addprefix test/boot/linux/pci.sh$(comma),powernv9 powernv10 powernv11)
TEST_NEEDS.test/boot/linux/ += $(LINUX_NEEDS)

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Long runs of Linux on the real image.

SOAK_SECONDS ?= 600
SOAK_MACHINE = $(or $(MACHINE),powernv9)
SOAK_TESTS = test/boot/soak/hotplug.sh,$(SOAK_MACHINE),$(SOAK_SECONDS) \
	test/boot/soak/kexec.sh,$(SOAK_MACHINE),20 test/boot/soak/kdump.sh,$(SOAK_MACHINE) \
	test/boot/soak/resumes.sh,$(SOAK_MACHINE),200

MATRIX_TESTS += test/boot/soak/kdump.sh,powernv9 test/boot/soak/kdump.sh,powernv10 \
	test/boot/soak/stuck-thread.sh,powernv9 test/boot/soak/stuck-thread.sh,powernv10
TEST_NEEDS.test/boot/soak/ += $(LINUX_NEEDS)

.PHONY: soak
soak: export TEST_JOBS ?= 1
soak: export TEST_TIMEOUT ?= $(shell expr 2 \* '$(SOAK_SECONDS)' + 3600 2>/dev/null || echo 3600)
soak: $(RUN_NEEDS) ## Run perf against hotplug for SOAK_SECONDS, 20 kexecs, a kdump and 200 resumes
	$(call run_tests,$(SOAK_TESTS))

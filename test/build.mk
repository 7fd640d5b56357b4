# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Running the tests. This file is read last. Each build.mk under test/ has added its tests,
# which may have arguments after commas, to one of these lists:
#   UNIT_TESTS     fast tests on the host
#   QUICK_TESTS    the few boots that "make check-quick" adds to them
#   TESTS          the rest of "make check"
#   MATRIX_TESTS   slow or repeated ones, for "make check-all"
#
# TEST_NEEDS.PREFIX lists what to make before any test whose name starts with PREFIX:
#   TEST_NEEDS.test/boot/client/ += $(BOOT_NEEDS)
#   TEST_NEEDS.test/boot/client/deep-stop.sh,skiboot += skiboot-if-possible

# The launcher would fetch these itself, but then the download would count against a time limit.
BOOT_NEEDS = $(RUN_NEEDS) fetched/qemu-10.0
LINUX_NEEDS = $(BOOT_NEEDS) fetched/guest fetched/kernel-6.12
OTHER_QEMUS := fetched/qemu-7.2 fetched/qemu-latest

fetched/%: FORCE | need-run
	$(FETCH) $* >/dev/null

programs_of = $(foreach t,$(1),$(firstword $(subst $(comma), ,$(t))))
# An argument such as kernel=6.1 or --qemu=latest names a component.
components_of = $(addprefix fetched/,$(filter qemu-% kernel-%, \
	$(subst =,-,$(filter qemu=% kernel=%,$(patsubst --%,%,$(subst $(comma), ,$(1)))))))
NEED_PREFIXES := $(patsubst TEST_NEEDS.%,%,$(filter TEST_NEEDS.%,$(.VARIABLES)))
needs_of = $(sort $(call programs_of,$(1)) $(call components_of,$(1)) \
	$(if $(filter-out $(UNIT_TESTS),$(1)),need-test) \
	$(foreach prefix,$(NEED_PREFIXES),$(if $(filter $(prefix)%,$(1)),$(TEST_NEEDS.$(prefix)))))

# ONLY keeps the tests whose names contain one of its words.
chosen = $(if $(ONLY),$(strip $(foreach t,$(1), \
	$(if $(strip $(foreach word,$(ONLY),$(findstring $(word),$(t)))),$(t)))),$(1))

# A fresh checkout has no times for test/run to sort by, and a slow test that starts late leaves
# the other cores idle. So these prefixes go first, and the unit tests fill the gaps at the end.
SLOW_PREFIXES := test/manual/ test/boot/linux/ test/tools/launcher/ test/tools/imc/ test/tools/package/ \
	test/tools/setup/rebuild test/fuzz/ $(BUILD)/test/unit/proof/ test/unit/proof/concurrency
slow_first = $(foreach prefix,$(SLOW_PREFIXES),$(filter $(prefix)%,$(1))) \
	$(filter-out $(addsuffix %,$(SLOW_PREFIXES)),$(1))

run_tests = BUILD=$(BUILD) test/run $(or $(strip $(call slow_first,$(call chosen,$(1)))), \
	$(error "make $@" has no test$(if $(ONLY), whose name contains "$(ONLY)")))

QUICK := $(QUICK_TESTS) $(UNIT_TESTS)
SAMPLE := $(TESTS) $(QUICK)
ALL_TESTS := $(MATRIX_TESTS) $(SAMPLE)

.PHONY: check-unit check-quick check check-all
check-unit check-quick check check-all: | need-host

check-unit: $(call needs_of,$(call chosen,$(UNIT_TESTS))) | need-unit ## Run the host unit tests alone
	$(call run_tests,$(UNIT_TESTS))

check-quick: $(call needs_of,$(call chosen,$(QUICK))) ## Run the unit tests, the bare client and one boot of Linux
	$(call run_tests,$(QUICK))

check: $(call needs_of,$(call chosen,$(SAMPLE))) ## Run the tests on a sample of machines; ONLY=TEXT picks tests by name
	$(call run_tests,$(SAMPLE))

check-all: export TEST_TIMEOUT ?= 3600
check-all: $(call needs_of,$(call chosen,$(ALL_TESTS))) ## Run the tests on the whole matrix of machines
	$(call run_tests,$(ALL_TESTS))

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Running the tests. This file is read last: each build.mk under test/ has added its
# tests to UNIT_TESTS, TESTS or MATRIX_TESTS, and what they use to TEST_NEEDS.

# A test may have arguments after commas.
programs_of = $(sort $(foreach t,$(1),$(firstword $(subst $(comma), ,$(t)))))
# ONLY keeps the tests whose names contain one of its words.
chosen = $(if $(ONLY),$(strip $(foreach t,$(1), \
	$(if $(strip $(foreach word,$(ONLY),$(findstring $(word),$(t)))),$(t)))),$(1))
run_tests = BUILD=$(BUILD) test/run $(or $(call chosen,$(1)), \
	$(error "make $@" has no test$(if $(ONLY), whose name contains "$(ONLY)")))

.PHONY: check-unit check check-all
check-unit: $(call programs_of,$(call chosen,$(UNIT_TESTS))) | need-host need-unit ## Run the host unit tests alone
	$(call run_tests,$(UNIT_TESTS))

check check-all: $(call programs_of,$(call chosen,$(TESTS) $(UNIT_TESTS))) \
	$(TEST_NEEDS) | need-host need-test

check: ## Run the tests on a sample of machines; ONLY=TEXT picks tests by name
	$(call run_tests,$(TESTS) $(UNIT_TESTS))

check-all: export TEST_TIMEOUT ?= 3600
check-all: $(call programs_of,$(call chosen,$(MATRIX_TESTS))) ## Run the tests on the whole matrix of machines
	$(call run_tests,$(MATRIX_TESTS) $(TESTS) $(UNIT_TESTS))

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Evidence on the host that the IMC code holds, and that its tests bite.

PROOF := $(BUILD)/test/unit/proof
proof_objects = $(BUILD)/$(1)/$(IMC_BUILTIN) $(patsubst %.c,$(BUILD)/$(1)/%.o, \
	$(2) $(TELEMARK_HOST_SOURCES) $(FAKE_TOPOLOGY))

TESTS += $(foreach machine,power9 power10-ibm,$(PROOF)/all-states,$(machine))
MATRIX_TESTS += $(foreach machine,power9-fused power10 power10-fused,$(PROOF)/all-states,$(machine))
TESTS += test/unit/proof/concurrency.sh
UNIT_TESTS += test/unit/proof/mutate,--apply-only,test/unit/proof/mutants
TEST_NEEDS.test/unit/proof/concurrency.sh += $(PROOF)/concurrency

tidy/test/unit/proof/%: PART_CFLAGS += $(EMULATION_CFLAGS) $(GLIB_CFLAGS)

# Optimised across files: the exploration makes many millions of calls.
$(BUILD)/explored/%.o: %.c FORCE | need-host
	$(call build,$(CC) $(HOST_CFLAGS) $(EMULATION_CFLAGS) $(GLIB_CFLAGS) -flto -MMD -MP -c $< -o $@)

$(PROOF)/all-states: $(call proof_objects,explored,$(addprefix test/unit/proof/, \
		all-states.c call-classes.c imc-spec.c interruptions.c small-machine.c)) FORCE
	$(call link,$(CC) -O3 -flto=auto $(inputs) $(GLIB_LIBS) -lfdt -llzma -pthread -o $@)

$(BUILD)/threaded/%.o: %.c FORCE | need-host need-unit
	$(call build,$(CC) $(HOST_CFLAGS) $(EMULATION_CFLAGS) -fsanitize=thread -O1 \
		-MMD -MP -c $< -o $@)

# At a fixed address, which leaves ASLR less to upset ThreadSanitizer with.
$(PROOF)/concurrency: $(call proof_objects,threaded,test/unit/proof/concurrency.c \
		test/support/unit.c test/support/imc-rig.c) FORCE
	$(call link,$(CC) -fsanitize=thread -no-pie $(inputs) -lcmocka -lfdt -llzma -pthread -o $@)

.PHONY: coverage mutants
coverage: | need-host need-unit ## Check that the unit tests cover the IMC and XSCOM code
	find $(BUILD)/coverage -name '*.gcda' -delete 2>/dev/null || true
	$(MAKE) BUILD=$(BUILD)/coverage SANITIZE= UNIT_LDFLAGS=--coverage \
		COUNT_BRANCHES=1 ONLY=test/unit/ check-unit >&2
	test/unit/proof/coverage $(BUILD)/coverage/sanitized $(wildcard hw/imc/*.c hw/imc/*/*.c) hw/xscom.c

# Unoptimised, so that the branches counted are those of the source.
ifdef COUNT_BRANCHES
$(BUILD)/sanitized/hw/%.o: hw/%.c FORCE | need-host
	$(call build,rm -f $(@:.o=.gcda) && \
		$(CC) $(HOST_CFLAGS) $(PART_CFLAGS) -O0 --coverage -fprofile-update=atomic \
		-MMD -MP -c $< -o $@)
endif

mutants: | need-host need-unit need-dtc ## Check that the unit tests catch deliberate faults; MUTANT_STEP=N tries one in N
	test/unit/proof/mutate test/unit/proof/mutants '$(MUTANT_STEP)'

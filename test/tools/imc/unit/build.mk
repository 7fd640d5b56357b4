# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The logic of imc, on the host. A new test-NAME.c needs no rule: it gets imc without its commands,
# and the fake machine of machine.h.

IMC_UNIT := test/tools/imc/unit
IMC_STAT := test/tools/imc/stat
IMC_UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard $(IMC_UNIT)/test-*.c $(IMC_STAT)/test-*.c))
IMC_UNIT_ALONE := $(addprefix $(BUILD)/$(IMC_UNIT)/,test-nest-clock test-profile test-registers)
UNIT_TESTS += $(IMC_UNIT_TESTS)

imc_unit_objects = $(patsubst %.c,$(BUILD)/sanitized/%.o,$(1))

$(BUILD)/sanitized/$(IMC_UNIT)/%.o tidy/$(IMC_UNIT)/% $(BUILD)/sanitized/$(IMC_STAT)/%.o tidy/$(IMC_STAT)/%: \
	PART_CFLAGS += -Iinclude -Itest/support -DCATALOG_FOLDER='"$(BUILD)/catalogs"'

$(IMC_UNIT_TESTS): $(BUILD)/%: $(BUILD)/sanitized/%.o $(BUILD)/sanitized/$(IMC_BUILTIN) \
		$(call imc_unit_objects,test/support/unit.c test/tools/common/program.c $(COMMON_SOURCES)) FORCE
	$(call link,$(CC) $(SANITIZE) $(WRAPPED:%=-Xlinker --wrap=%) $(inputs) \
		-lcmocka -lfdt $(TOOL_HOST_LIBS) -o $@)

$(filter-out $(IMC_UNIT_ALONE),$(IMC_UNIT_TESTS)): WRAPPED := \
	access close fopen glob keeper_start open read sched_getcpu seconds_now syscall usleep
$(filter-out $(IMC_UNIT_ALONE),$(IMC_UNIT_TESTS)): $(call imc_unit_objects,$(IMC_UNIT)/machine.c \
	$(filter-out external/imc/main.c external/imc/command%,$(IMC_TOOL_SOURCES))) | $(BUILTIN_CATALOGS)
$(BUILD)/$(IMC_STAT)/test-task: WRAPPED += perf_open perf_try_join cores_borrow ring_must_map ring_take

# This one works on real files, and has the host's perf read them.
$(BUILD)/$(IMC_UNIT)/test-profile: $(call imc_unit_objects,external/imc/linux/files.c \
	$(patsubst %,external/imc/record/%.c,build-id perf-file programs symbol-cache tally))

# These two bring their own fakes.
$(BUILD)/$(IMC_UNIT)/test-nest-clock: $(call imc_unit_objects,external/imc/engines/nest-clock.c)
$(BUILD)/$(IMC_UNIT)/test-registers: WRAPPED := ioctl
$(BUILD)/$(IMC_UNIT)/test-registers: $(call imc_unit_objects,hw/imc/describe.c hw/imc/generation.c \
	$(addprefix external/imc/,linux/device-tree.c linux/files.c registers/compare.c registers/prd.c registers/read.c))

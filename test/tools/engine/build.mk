# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The engine model's logic on the host, where each unit/test-*.c is a program, and
# the plugin in QEMU.

ENGINE_UNIT_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard test/tools/engine/unit/test-*.c))
UNIT_TESTS += $(ENGINE_UNIT_PROGRAMS)

$(BUILD)/sanitized/test/tools/engine/%.o tidy/test/tools/engine/%: \
	PART_CFLAGS += -Iinclude -Itest/support -Iexternal/engine $(GLIB_CFLAGS)

$(ENGINE_UNIT_PROGRAMS): $(BUILD)/%: $(BUILD)/sanitized/%.o \
		$(patsubst %.c,$(BUILD)/sanitized/%.o, \
			test/tools/engine/unit/rig.c test/support/unit.c $(ENGINE_MODEL_SOURCES)) FORCE
	$(call link,$(CC) $(SANITIZE) $(inputs) -lcmocka $(GLIB_LIBS) -pthread -o $@)

$(BUILD)/test/tools/engine/unit/test-accesses: \
	$(patsubst %,$(BUILD)/sanitized/external/engine/qemu/%.o,accesses spans)

$(BUILD)/host/test/tools/engine/mock-qemu.o tidy/test/tools/engine/mock-qemu.c: PART_CFLAGS += $(GLIB_CFLAGS)

$(BUILD)/test/mock-qemu: $(BUILD)/host/test/tools/engine/mock-qemu.o FORCE
	$(call link,$(CC) $(LDFLAGS) -rdynamic $(inputs) $(GLIB_LIBS) -lfdt -o $@)

ENGINE_GUEST_PROGRAMS := $(addprefix $(BUILD)/test/tools/engine/,kernels faulting placed replacing)
$(ENGINE_GUEST_PROGRAMS): $(BUILD)/test/tools/engine/%: $(BUILD)/ppc64le/test/tools/engine/guest/%.o FORCE
	$(call link,$(CROSS)gcc -static $(inputs) -o $@)
tidy/test/tools/engine/guest/faulting.c tidy/test/tools/engine/guest/replacing.c: \
	PART_CFLAGS += --target=powerpc64le-linux-gnu

$(BUILD)/test/tools/engine/host-kernels: $(BUILD)/host/test/tools/engine/guest/kernels.o FORCE
	$(call link,$(CC) $(inputs) -o $@)

TEST_NEEDS.test/tools/engine/ += $(LINUX_NEEDS) $(ENGINE_GUEST_PROGRAMS)
TEST_NEEDS.test/tools/engine/valgrind.sh += $(BUILD)/test/tools/engine/host-kernels need-valgrind
MATRIX_TESTS += test/tools/engine/programs.sh,powernv9,10.0
MATRIX_TESTS += $(foreach machine,powernv9 powernv10,test/tools/engine/programs.sh,$(machine),latest \
		test/tools/engine/valgrind.sh,$(machine) test/tools/engine/selftest-faults.sh,$(machine) \
		test/tools/engine/scom-errors.sh,$(machine)) \
	test/tools/engine/programs.sh,powernv10,10.0
MATRIX_TESTS += $(foreach qemu,10.0 latest,$(foreach engine,0 1, \
	test/tools/engine/stale-code.sh,--qemu=$(qemu),--engine=$(engine)))

TESTS += test/tools/engine/plugin.sh test/tools/engine/qemu-versions.sh
TEST_NEEDS.test/tools/engine/plugin.sh += $(BUILD)/client/misuse-little.elf $(BUILD)/client/misuse-big.elf
TEST_NEEDS.test/tools/engine/qemu-versions.sh += $(BUILD)/test/mock-qemu \
	$(BUILD)/client/misuse-little.elf $(OTHER_QEMUS)

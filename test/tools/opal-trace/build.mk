# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The trace of OPAL calls: its text on the host, and the whole of it under each firmware.

TRACE_TESTS := test/tools/opal-trace

$(BUILD)/sanitized/$(TRACE_TESTS)/%.o tidy/$(TRACE_TESTS)/%: \
	PART_CFLAGS += -Iinclude -Itest/support $(GLIB_CFLAGS)

$(BUILD)/$(TRACE_TESTS)/test-trace: $(patsubst %.c,$(BUILD)/sanitized/%.o, \
		$(TRACE_TESTS)/test-trace.c test/support/unit.c $(OPAL_TRACE_SOURCES)) FORCE
	$(call link,$(CC) $(SANITIZE) $(inputs) -lcmocka $(GLIB_LIBS) -o $@)
UNIT_TESTS += $(BUILD)/$(TRACE_TESTS)/test-trace

TESTS += $(TRACE_TESTS)/launcher.sh $(TRACE_TESTS)/firmware.sh,telemark,powernv10 \
	$(TRACE_TESTS)/firmware.sh,skiboot,powernv9
MATRIX_TESTS += $(TRACE_TESTS)/firmware.sh,telemark,powernv9 $(TRACE_TESTS)/firmware.sh,skiboot,powernv10 \
	$(foreach machine,powernv9 powernv10,$(TRACE_TESTS)/firmware.sh,port,$(machine)) \
	$(foreach bios,telemark port skiboot,$(TRACE_TESTS)/firmware.sh,$(bios),powernv11) \
	$(TRACE_TESTS)/firmware.sh,telemark,powernv10,--htm-values=ibm \
	$(TRACE_TESTS)/linux.sh,powernv9 $(TRACE_TESTS)/linux.sh,powernv10
TEST_NEEDS.test/tools/opal-trace/ += $(BOOT_NEEDS) \
	$(foreach client,traced-little traced-big smash-big,$(BUILD)/client/$(client).elf)
TEST_NEEDS.test/tools/opal-trace/firmware.sh,port += skiboot-if-possible
TEST_NEEDS.test/tools/opal-trace/linux.sh += $(LINUX_NEEDS)

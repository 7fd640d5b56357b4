# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# What a payload sees at entry, under Telemark and under skiboot.

$(BUILD)/handover/probe.elf: $(addprefix test/boot/handover/,probe.c snapshot.S snapshot.h) \
		$(CLIENT_SHARED) include/registers.h FORCE | need-cross
	$(call build,$(CROSS)gcc $(CLIENT_CFLAGS) -Itest/boot/client -mbig-endian \
		-e snapshot_boot_entry -T $(filter %.lds,$^) $(filter %.c %.S,$^) -o $@)

tidy/test/boot/handover/%: PART_CFLAGS += -Iinclude -Itest/boot/client -ffreestanding \
	--target=powerpc64-linux-gnu

TESTS += test/boot/handover/compare.sh test/boot/handover/reserved.sh
TEST_NEEDS.test/boot/handover/ += $(BOOT_NEEDS) $(BUILD)/handover/probe.elf $(BUILD)/client/reserved-big.elf

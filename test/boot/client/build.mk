# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# The bare-metal OPAL client: each program, for each byte order.

CLIENT_CFLAGS = $(COMMON_CFLAGS) -Iinclude -O2 -ffreestanding -fpie \
	-mabi=elfv2 -msoft-float -mno-altivec -mno-vsx -fno-stack-protector \
	-fno-asynchronous-unwind-tables -Wa,-mregnames -nostdlib -static-pie \
	-Wl,--no-dynamic-linker,--build-id=none,--no-warn-rwx-segments,-z,notext
CLIENT_SHARED := $(addprefix test/boot/client/,start.S client.c client.h client.lds) \
	include/opal-api.h

define client_rule
$(BUILD)/client/%-$(1).elf: test/boot/client/%.c $(CLIENT_SHARED) FORCE | need-cross
	$$(call build,$$(CROSS)gcc $$(CLIENT_CFLAGS) -m$(1)-endian -T $$(filter %.lds,$$(inputs)) \
		$$(filter %.c %.S,$$(inputs)) -o $$@)
endef
$(foreach order,little big,$(eval $(call client_rule,$(order))))

tidy/test/boot/client/%: PART_CFLAGS += -Iinclude -ffreestanding \
	--target=powerpc64le-linux-gnu

QUICK_TESTS += test/boot/client/calls.sh
TESTS += test/boot/client/bad-payloads.sh,10.0
MATRIX_TESTS += test/boot/client/bad-payloads.sh,7.2 test/boot/client/bad-payloads.sh,latest
TEST_NEEDS.test/boot/client/ += $(BOOT_NEEDS)
TEST_NEEDS.test/boot/client/calls.sh += $(BUILD)/client/calls-little.elf $(BUILD)/client/calls-big.elf $(OTHER_QEMUS)
TEST_NEEDS.test/boot/client/bad-payloads.sh += $(BUILD)/client/calls-little.elf

TESTS += test/boot/client/stress.sh,powernv9,2,1,2
MATRIX_TESTS += test/boot/client/stress.sh,powernv10,1,1,8 test/boot/client/stress.sh,powernv9,2,2,1,7.2 \
	test/boot/client/stress.sh,powernv11,2,1,2,latest
TEST_NEEDS.test/boot/client/stress.sh += $(BUILD)/client/stress-little.elf

TESTS += test/boot/client/deep-stop.sh,telemark test/boot/client/deep-stop.sh,skiboot
TEST_NEEDS.test/boot/client/deep-stop.sh += $(BUILD)/client/deep-stop-big.elf
TEST_NEEDS.test/boot/client/deep-stop.sh,skiboot += skiboot-if-possible

TESTS += test/boot/client/microcode.sh,powernv9
MATRIX_TESTS += test/boot/client/microcode.sh,powernv10
TEST_NEEDS.test/boot/client/microcode.sh += $(BUILD)/client/microcode-little.elf

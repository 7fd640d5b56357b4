# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# skiboot with Telemark's IMC. The tests are skipped if its source cannot be fetched.

PORT_TESTS := test/boot/skiboot

TESTS += $(addprefix $(PORT_TESTS)/,calls.sh$(comma)powernv9 other-machines.sh own-tree.sh settings.sh stuck-thread.sh) \
	$(PORT_TESTS)/selftest.sh,powernv9,7.0,--chips=1,--only=imc,--only=microcode \
	$(PORT_TESTS)/patch.sh,skiboot-7.0
MATRIX_TESTS += $(PORT_TESTS)/selftest.sh,powernv9,big,--deep-stop $(PORT_TESTS)/calls.sh,powernv10 \
	$(PORT_TESTS)/selftest.sh,powernv9,little \
	$(foreach machine,powernv9 powernv10,$(PORT_TESTS)/selftest.sh,$(machine),7.0) \
	$(foreach tree,skiboot skiboot-7.0,$(PORT_TESTS)/patch.sh,$(tree),whole) \
	$(foreach machine,powernv10 powernv11,$(PORT_TESTS)/selftest.sh,$(machine),big) \
	$(foreach flash,power9 power10 power11 ffs-header imcc xz tree,$(PORT_TESTS)/flash.sh,$(flash)) \
	$(foreach way,kexec kdump,$(PORT_TESTS)/next-kernel.sh,powernv9,$(way))
TEST_NEEDS.test/boot/skiboot/ += $(LINUX_NEEDS) skiboot-if-possible $(BUILD)/client/engines-big.elf
TEST_NEEDS.test/boot/skiboot/stuck-thread.sh += $(BUILD)/client/stuck-big.elf
TEST_NEEDS.test/boot/skiboot/flash.sh += $(OPEN_EVENTS)
TEST_NEEDS.test/boot/skiboot/patch.sh,skiboot-7.0 += old-patch-if-possible
TEST_NEEDS.test/boot/skiboot/selftest.sh,powernv9,7.0 += old-skiboot-if-possible
TEST_NEEDS.test/boot/skiboot/selftest.sh,powernv10,7.0 += old-skiboot-if-possible
TEST_NEEDS.test/boot/skiboot/selftest.sh,powernv9,little += little-skiboot-if-possible
TEST_NEEDS.test/boot/skiboot/patch.sh,skiboot,whole += need-signing
TEST_NEEDS.test/boot/skiboot/patch.sh,skiboot-7.0,whole += need-signing

# $(call make_if_fetched,COMPONENT,BUILD,FILES)
make_if_fetched = mkdir -p $(2)/skiboot && \
	if tree=$$($(FETCH) $(1) 2>$(2)/skiboot/not-fetched); then \
		rm $(2)/skiboot/not-fetched && \
		MAKEFLAGS= $(MAKE) --no-print-directory $(skiboot_jobs) BUILD=$(2) SKIBOOT="$$tree" \
			$(addprefix $(2)/,$(3)); \
	fi

# The catalogs come first, or both makes would build them at once.
.PHONY: skiboot-if-possible old-patch-if-possible old-skiboot-if-possible little-skiboot-if-possible
skiboot-if-possible: $(BUILTIN_CATALOGS) | need-cross need-skiboot
	$(call make_if_fetched,skiboot,$(BUILD),skiboot/big/skiboot.lid skiboot-telemark.patch)

old-patch-if-possible: | need-cross need-skiboot need-dtc
	$(call make_if_fetched,skiboot-7.0,$(BUILD)/skiboot-7.0,skiboot-telemark.patch)

old-skiboot-if-possible: old-patch-if-possible
	$(call make_if_fetched,skiboot-7.0,$(BUILD)/skiboot-7.0,skiboot/big/skiboot.lid)

little-skiboot-if-possible: skiboot-if-possible
	$(call make_if_fetched,skiboot,$(BUILD),skiboot/little/skiboot.lid)

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The imc program: its errors on the host, and the rest in Linux.

$(BUILD)/test/tools/imc/imc: $(IMC_TOOL_SOURCES:%.c=$(BUILD)/sanitized/%.o) \
		$(BUILD)/sanitized/$(IMC_BUILTIN) FORCE
	$(call link,$(CC) $(SANITIZE) $(inputs) $(TOOL_HOST_LIBS) -o $@)

$(addprefix $(BUILD)/test/tools/imc/,phases urgent): $(BUILD)/test/tools/imc/%: \
		$(BUILD)/ppc64le/test/tools/imc/guest/%.o FORCE
	$(call link,$(CROSS)gcc -static $(inputs) -o $@)
$(BUILD)/test/tools/imc/phases-no-id: $(BUILD)/ppc64le/test/tools/imc/guest/phases.o FORCE
	$(call link,$(CROSS)gcc -static -Xlinker --build-id=none $(inputs) -o $@)
tidy/test/tools/imc/guest/phases.c: PART_CFLAGS += --target=powerpc64le-linux-gnu

$(BUILD)/test/tools/imc/stall-thread: $(BUILD)/host/test/tools/imc/stall-thread.o FORCE
	$(call link,$(CC) $(LDFLAGS) $(inputs) -o $@)

TESTS += test/tools/imc/regions.sh,powernv9
MATRIX_TESTS += test/tools/imc/regions.sh,powernv9,stencil test/tools/imc/regions.sh,powernv10,stencil
tidy/test/tools/imc/guest/stencil.c: PART_CFLAGS += -Iexternal/imc

TESTS += test/tools/imc/no-imc.sh test/tools/imc/counting.sh,power9,hotplug \
	test/tools/imc/top.sh test/tools/imc/profile.sh
MATRIX_TESTS += test/tools/imc/verify.sh,powernv10

TESTS += test/tools/imc/perf.sh
MATRIX_TESTS += test/tools/imc/perf.sh,whole test/tools/imc/perf.sh,whole,--machine=powernv10,--kernel=6.1 \
	test/tools/imc/perf.sh,whole,--machine=powernv11,--kernel=latest

# The unit tests cover the logic of these. The boots confirm that their fake machine is honest.
MATRIX_TESTS += test/tools/imc/damaged.sh test/tools/imc/unmapped.sh test/tools/imc/in-kdump.sh \
	test/tools/imc/in-kdump.sh,--kernel=6.1 test/tools/imc/unmapped.sh,port \
	test/tools/imc/lost-counts.sh,powernv9 test/tools/imc/lost-counts.sh,powernv10

MATRIX_TESTS += $(foreach processor,power9 power10 power11,test/tools/imc/counting.sh,$(processor),busy) \
	test/tools/imc/counting.sh,power10,hotplug \
	test/tools/imc/on-skiboot.sh,power9 test/tools/imc/on-skiboot.sh,power10 \
	test/tools/imc/verify.sh,powernv9 test/tools/imc/verify.sh,powernv11 \
	test/tools/imc/verify.sh,powernv10,--engine-options=posting=real \
	test/tools/imc/record.sh,powernv9,5 test/tools/imc/record.sh,powernv10,5 \
	test/tools/imc/late-timer.sh test/tools/imc/late-timer.sh,--qemu=latest,--machine=powernv10 \
	test/tools/imc/postings.sh,powernv9,1 test/tools/imc/postings.sh,powernv9,40 \
	test/tools/imc/postings.sh,powernv10,1 test/tools/imc/postings.sh,powernv10,16 \
	test/tools/imc/registers.sh,port,power9,plain test/tools/imc/registers.sh,stock,power10,fused \
	test/tools/imc/registers.sh,stock,power9,fused test/tools/imc/registers.sh,port,power10,fused \
	test/tools/imc/registers.sh,port,power10,plain,--htm-values=ibm \
	$(foreach kernel,6.1 6.12-64k latest,test/tools/imc/registers.sh,stock,power9,plain,--kernel=$(kernel))

$(foreach script,counting damaged in-kdump late-timer lost-counts on-skiboot perf postings profile record regions \
	registers top unmapped verify remote/ram-file remote/running-guest remote/two-guests, \
	$(eval TEST_NEEDS.test/tools/imc/$(script).sh += $$(LINUX_NEEDS)))
TEST_NEEDS.test/tools/imc/no-imc.sh += $(BUILD)/test/tools/imc/imc
TEST_NEEDS.test/tools/imc/counting.sh += fetched/prometheus
TEST_NEEDS.test/tools/imc/damaged.sh += fetched/prometheus
TEST_NEEDS.test/tools/imc/verify.sh += tools-deb
TEST_NEEDS.test/tools/imc/late-timer.sh += $(BUILD)/test/tools/imc/phases $(BUILD)/test/tools/imc/stall-thread
TEST_NEEDS.test/tools/imc/perf.sh += $(BUILD)/test/tools/imc/phases $(BUILD)/test/tools/imc/urgent
TEST_NEEDS.test/tools/imc/profile.sh += $(BUILD)/test/tools/imc/phases
TEST_NEEDS.test/tools/imc/record.sh += $(BUILD)/test/tools/imc/phases $(BUILD)/test/tools/imc/phases-no-id
TEST_NEEDS.test/tools/imc/registers.sh,port += skiboot-if-possible
TEST_NEEDS.test/tools/imc/unmapped.sh,port += skiboot-if-possible

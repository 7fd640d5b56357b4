# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Benchmarks. A section adds what it needs built to BENCH_NEEDS.

BENCH_NEEDS += $(RUN_NEEDS) $(BUILD)/bench/meter.so $(BUILD)/bench/make-catalog $(BUILD)/bench/multiply \
	$(BUILD)/client/repeat-little.elf $(BUILD)/bench/rdma-pingpong need-bench skiboot-if-possible

$(BUILD)/host/test/bench/%.o tidy/test/bench/%: PART_CFLAGS += -fvisibility=hidden \
	-Iinclude -Iexternal/engine/qemu -Itest/support $(RDMA_CFLAGS) $(GLIB_CFLAGS)
$(BUILD)/host/test/support/catalog-builder.o: PART_CFLAGS += -Iinclude

$(BUILD)/bench/meter.so: $(addprefix $(BUILD)/host/,test/bench/meter.o \
		$(addprefix external/engine/qemu/,compat.o guest.o release.o)) FORCE
	$(call link,$(CC) $(LDFLAGS) -shared $(inputs) $(GLIB_LIBS) -lfdt -o $@)

$(BUILD)/bench/make-catalog: $(addprefix $(BUILD)/host/,test/bench/make-catalog.o \
		test/support/catalog-builder.o libfdt/read.o libfdt/write.o core/lib/reason.o) FORCE
	$(call link,$(CC) $(LDFLAGS) $(inputs) $(GLIB_LIBS) -lfdt -o $@)

$(BUILD)/bench/rdma-pingpong: $(BUILD)/host/test/bench/rdma-pingpong.o $(RDMA_LIBRARY) FORCE
	$(call link,$(CC) $(LDFLAGS) $(inputs) $(TOOL_HOST_LIBS) -o $@)

$(BUILD)/bench/multiply: $(BUILD)/ppc64le/test/bench/multiply.o FORCE
	$(call link,$(CROSS)gcc -static $(inputs) -o $@)

.SECONDEXPANSION:
.PHONY: bench
bench: $$(BENCH_NEEDS) ## Measure speed beside peers; ONLY=NAME picks sections, ROUNDS=N repeats
	BUILD=$(BUILD) test/bench/run $(ONLY)

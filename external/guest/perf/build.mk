# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The library that the guest's perf runs with. It has its own objects of the parts that it shares
# with imc, and the linker keeps only the functions that it calls.

PERF_PRELOAD := $(BUILD)/guest/usr/local/lib/perf-preload.so
PERF_PRELOAD_SOURCES := $(wildcard external/guest/perf/*.c) \
	$(patsubst %,external/imc/engines/%.c,claim core-clock cores cpus keeper nest-clock sentry) \
	$(patsubst %,external/imc/linux/%.c,device-tree files mapped perf privilege sysfs thread) \
	$(patsubst %,external/imc/sample/%.c,gap metric) \
	$(patsubst %,external/common/%.c,descriptors linux/mapped memory message pacing text)

$(BUILD)/perf-preload/%.o tidy/external/guest/perf/%: \
	PART_CFLAGS += -Iinclude -include external/guest/perf/library.h

$(BUILD)/perf-preload/%.o: %.c FORCE | need-cross
	$(call build,$(CROSS)gcc $(HOST_CFLAGS) $(PART_CFLAGS) -fPIC -fvisibility=hidden \
		-ffunction-sections -fdata-sections -MMD -MP -c $< -o $@)

$(PERF_PRELOAD): $(PERF_PRELOAD_SOURCES:%.c=$(BUILD)/perf-preload/%.o) FORCE
	$(call link,$(CROSS)gcc -shared -s -Xlinker --gc-sections -z defs $(inputs) -o $@)

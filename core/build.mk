# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# The firmware image: everything in core/, hw/ and libfdt/.

FIRMWARE_C := $(sort $(shell find core hw libfdt -name '*.c'))
FIRMWARE_SOURCES := $(FIRMWARE_C) $(sort $(shell find core hw -name '*.S'))
FIRMWARE_OBJECTS := $(patsubst %,$(BUILD)/firmware/%.o,$(basename $(FIRMWARE_SOURCES)))

# The IMC component, with the helpers that travel with it. IMC_BUILTIN holds its
# catalogs. These sources build unchanged for the host and for other firmware.
IMC_HELPERS := core/lib/reason.c libfdt/check.c libfdt/read.c
IMC_SOURCES := $(sort $(shell find hw/imc -name '*.c')) $(IMC_HELPERS)
IMC_BUILTIN := hw/imc/catalog/builtin.o

# The host's tools use these to read a flash and a catalog.
FLASH_SOURCES := $(addprefix core/lib/,ecc.c partition.c ffs.c imcc.c xz.c)
CATALOG_PARSER_SOURCES := $(addprefix hw/imc/,catalog/parse.c catalog/rules.c \
	catalog/name-set.c generation.c) $(IMC_HELPERS)

# With more than one job, or a job server in MAKEFLAGS, GCC's link-time optimiser
# writes a makefile that breaks if our path has a quote.
serial_link = MAKEFLAGS= $(CROSS)gcc $(1) -flto=1

FIRMWARE_INCLUDES = -Iinclude -idirafter $(SYSROOT)/usr/include
# The OS's floating-point and vector registers are live during a call.
FIRMWARE_CFLAGS = $(COMMON_CFLAGS) $(FIRMWARE_INCLUDES) -O2 -flto \
	-ffreestanding -fbuiltin -U_FORTIFY_SOURCE -fno-pie -mcpu=power9 \
	-msoft-float -mno-altivec -mno-vsx -fstack-protector-strong \
	-mstack-protector-guard=global -msingle-pic-base \
	-mcmodel=small -fno-jump-tables -falign-loops=4 -falign-jumps=4 \
	-fno-asynchronous-unwind-tables -ffunction-sections -fdata-sections \
	-ffile-prefix-map=$(SYSROOT)=/sysroot -frandom-seed=$<
FIRMWARE_LDFLAGS = -nostdlib -static -no-pie -flto-partition=one \
	-Wl,--gc-sections,--emit-relocs,--build-id=none,--no-warn-rwx-segments \
	-L$(SYSROOT)/usr/lib/powerpc64le-linux-gnu

# The compiler calls these behind the link-time optimiser's back.
$(BUILD)/firmware/core/libc/string.o $(BUILD)/firmware/core/libc/format.o: \
	PART_CFLAGS += -fno-lto -fno-builtin -fno-tree-loop-distribute-patterns

$(BUILD)/firmware/%.o: %.c FORCE | need-cross
	$(call build,$(CROSS)gcc $(FIRMWARE_CFLAGS) $(PART_CFLAGS) -MMD -MP -c $< -o $@)

$(BUILD)/firmware/core/%.o: core/%.S FORCE | need-cross
	$(call build,$(CROSS)gcc $(FIRMWARE_CFLAGS) -Xassembler -mregnames -MMD -MP -c $< -o $@)

$(BUILD)/firmware/telemark.lds: core/telemark.lds include/layout.h FORCE | need-cross
	$(call build,$(CROSS)gcc -E -P -undef -x c -Iinclude $< -o $@)

$(BUILD)/telemark.elf: $(BUILD)/firmware/telemark.lds $(FIRMWARE_OBJECTS) FORCE
	$(call link,$(call serial_link,$(FIRMWARE_CFLAGS) $(FIRMWARE_LDFLAGS)) -T $(inputs) -lfdt -llzma -o $@)

$(BUILD)/telemark.lid: $(BUILD)/telemark.elf FORCE
	$(call link,$(CROSS)objcopy -O binary $< $@)

BUILTIN_CATALOGS := $(patsubst hw/%.dts,$(BUILD)/%.dtb,$(wildcard hw/catalogs/*.dts))

# The core and thread units share a unit address, as they do in IBM's catalogs.
$(BUILD)/catalogs/%.dtb: hw/catalogs/%.dts FORCE | need-dtc
	$(call build,dtc -W no-unique_unit_address -I dts -O dtb -o $@ $<)

# The assembler must not find a catalog whose source is gone.
assemble_catalogs = $(call prune,$(BUILD)/catalogs,$(BUILTIN_CATALOGS)) && \
	$(1) -Wa,-I$(BUILD)/catalogs -c $< -o $@

$(BUILD)/firmware/$(IMC_BUILTIN): hw/imc/catalog/builtin.S $(BUILTIN_CATALOGS) FORCE | need-cross
	$(call build,$(call assemble_catalogs,$(CROSS)gcc))

$(BUILD)/%/$(IMC_BUILTIN): hw/imc/catalog/builtin.S $(BUILTIN_CATALOGS) FORCE | need-host
	$(call build,$(call assemble_catalogs,$(CC)))

$(foreach dir,core hw libfdt,$(BUILD)/host/$(dir)/%.o $(BUILD)/sanitized/$(dir)/%.o): \
	PART_CFLAGS += -Iinclude

tidy/core/% tidy/hw/% tidy/libfdt/%: PART_CFLAGS += $(FIRMWARE_INCLUDES) \
	--target=powerpc64le-linux-gnu

# One file at a time, since sparse remembers "#pragma once" from file to file.
LINTS += sparse
.PHONY: sparse
sparse: | need-lint need-cross
	printf '%s\n' $(FIRMWARE_C) | xargs -n 1 sparse -Wsparse-error -Wbitwise -Wno-decl --arch=ppc64 -mlittle-endian \
		-I. -D__powerpc64__ -D_CALL_ELF=2 -DTELEMARK_VERSION='""' \
		-gcc-base-dir "$$($(CROSS)gcc -print-file-name=)" \
		-isystem /usr/$(CROSS:%-=%)/include $(FIRMWARE_INCLUDES)

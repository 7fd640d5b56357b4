# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# The model of the IMC hardware, and the QEMU plugin around it.

ENGINE_PLUGIN := $(BUILD)/imc-engine.so
ENGINE_MODEL_SOURCES := $(wildcard external/engine/*.c)
ENGINE_SOURCES := $(ENGINE_MODEL_SOURCES) $(wildcard external/engine/qemu/*.c)

$(BUILD)/host/external/engine/%.o $(BUILD)/sanitized/external/engine/%.o \
	tidy/external/engine/%: PART_CFLAGS += -fvisibility=hidden $(GLIB_CFLAGS)

$(ENGINE_PLUGIN): $(ENGINE_SOURCES:%.c=$(BUILD)/host/%.o) FORCE
	$(call link,$(CC) $(LDFLAGS) -shared -pthread $(inputs) $(GLIB_LIBS) -lfdt -o $@)

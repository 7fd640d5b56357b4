# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# The trace of OPAL calls: a QEMU plugin, and the library with which the launcher reads its events.

$(BUILD)/host/external/opal-trace/%.o $(BUILD)/sanitized/external/opal-trace/%.o \
	tidy/external/opal-trace/%: PART_CFLAGS += -fvisibility=hidden -Wno-missing-field-initializers \
	$(GLIB_CFLAGS)

OPAL_TRACE_SOURCES := $(filter-out %/plugin.c,$(wildcard external/opal-trace/*.c))
$(LAUNCHER): $(OPAL_TRACE_SOURCES:%.c=$(BUILD)/host/%.o)

$(BUILD)/opal-trace.so: $(addprefix $(BUILD)/host/external/,opal-trace/plugin.o \
		$(addprefix engine/qemu/,compat.o guest.o release.o)) FORCE
	$(call link,$(CC) $(LDFLAGS) -shared $(inputs) $(GLIB_LIBS) -o $@)

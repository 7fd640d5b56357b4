# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# libimc-rdma, for the host and the guest.

RDMA_LIBRARY_SOURCES := $(wildcard external/rdma/lib/*.c external/rdma/lib/admission/*.c)
# What needs no socket or clock.
RDMA_CORE_SOURCES := $(filter-out external/rdma/lib/udp%,$(RDMA_LIBRARY_SOURCES))
RDMA_LIBRARY := $(BUILD)/libimc-rdma.a
RDMA_CFLAGS := -Iinclude -Iexternal/rdma

$(foreach dir,host sanitized ppc64le,$(BUILD)/$(dir)/external/rdma/%.o) \
	tidy/external/rdma/%: PART_CFLAGS += $(RDMA_CFLAGS)

# One object, in which only the rud_ names are global.
$(RDMA_LIBRARY): $(RDMA_LIBRARY_SOURCES:%.c=$(BUILD)/host/%.o) FORCE
	$(call link,$(CC) -r $(inputs) -o $(BUILD)/host/imc-rdma.o && \
		objcopy --wildcard --keep-global-symbol='rud_*' $(BUILD)/host/imc-rdma.o && \
		rm -f $@ && $(AR) rcs $@ $(BUILD)/host/imc-rdma.o)

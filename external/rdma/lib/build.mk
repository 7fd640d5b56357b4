# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# libimc-rdma, for the host and the guest.

RDMA_PLAIN_SOURCES := $(wildcard external/rdma/lib/*.c external/rdma/lib/admission/*.c)
# What needs no socket or clock.
RDMA_CORE_SOURCES := $(filter-out external/rdma/lib/udp%,$(RDMA_PLAIN_SOURCES))
# What needs mbedTLS, and the part of it that needs no socket.
RDMA_DTLS_SOURCES := $(wildcard external/rdma/lib/dtls/*.c)
RDMA_LAYER_SOURCES := $(filter-out %/udp-keyed.c,$(RDMA_DTLS_SOURCES))
RDMA_LIBRARY_SOURCES := $(RDMA_PLAIN_SOURCES) $(RDMA_DTLS_SOURCES)
RDMA_LIBRARY := $(BUILD)/libimc-rdma.a
RDMA_CFLAGS := -Iinclude -Iexternal/rdma

$(foreach dir,host sanitized ppc64le,$(BUILD)/$(dir)/external/rdma/%.o) \
	tidy/external/rdma/%: PART_CFLAGS += $(RDMA_CFLAGS)

$(RDMA_DTLS_SOURCES:%.c=$(BUILD)/ppc64le/%.o): | guest-libraries
$(BUILD)/ppc64le/external/rdma/lib/dtls/%.o: PART_CFLAGS += -isystem $(GUEST_LIBRARIES)/usr/include

# The archive has two members, so that a program without a key needs no mbedTLS. In each, only the
# rud_ names are global.
RDMA_MEMBERS := $(BUILD)/host/imc-rdma.o $(BUILD)/host/imc-rdma-dtls.o
$(BUILD)/host/imc-rdma.o: $(RDMA_PLAIN_SOURCES:%.c=$(BUILD)/host/%.o)
$(BUILD)/host/imc-rdma-dtls.o: $(patsubst %.c,$(BUILD)/host/%.o,$(RDMA_DTLS_SOURCES) external/rdma/lib/wire.c)
$(RDMA_MEMBERS): FORCE
	$(call build,$(CC) -r $(inputs) -o $@ && objcopy --wildcard --keep-global-symbol='rud_*' $@)

$(RDMA_LIBRARY): $(RDMA_MEMBERS) FORCE
	$(call link,rm -f $@ && $(AR) rcs $@ $(inputs))

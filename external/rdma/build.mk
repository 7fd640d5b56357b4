# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# A software RDMA endpoint: the library, and the program on it.

include external/rdma/lib/build.mk

RDMA_TOOL := $(BUILD)/imc-rdma
RDMA_TOOL_SOURCES := $(wildcard external/rdma/tool/*.c external/rdma/support/*.c) $(COMMON_SOURCES)

GUEST_PROGRAMS += $(BUILD)/guest/bin/imc-rdma
INSTALL_PROGRAMS += $(RDMA_TOOL)
INSTALL_LIBRARIES += $(RDMA_LIBRARY)
INSTALL_HEADERS += external/rdma/imc-rdma.h

.PHONY: imc-rdma
imc-rdma: $(RDMA_TOOL) ## Build imc-rdma, which reads counters from another host

$(RDMA_TOOL): $(RDMA_TOOL_SOURCES:%.c=$(BUILD)/host/%.o) $(RDMA_LIBRARY) FORCE
	$(call link,$(CC) $(LDFLAGS) $(inputs) $(TOOL_HOST_LIBS) -o $@)

$(BUILD)/guest/bin/imc-rdma: $(patsubst %.c,$(BUILD)/ppc64le/%.o, \
		$(RDMA_TOOL_SOURCES) $(RDMA_LIBRARY_SOURCES)) FORCE
	$(call link,$(CROSS)gcc -static -s $(inputs) $(TOOL_GUEST_LIBS) -o $@)

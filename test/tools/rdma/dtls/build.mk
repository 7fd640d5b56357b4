# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The RDMA library's DTLS layer on a simulated network, and on real sockets.

DTLS_TEST := $(BUILD)/test/tools/rdma/dtls/test-dtls
DTLS_TEST_SOURCES := $(addprefix test/tools/rdma/dtls/,test-dtls.c hosts.c) $(RDMA_LAYER_SOURCES)
DTLS_TEST_OBJECTS := $(patsubst %.c,$(BUILD)/sanitized/%.o,test/support/unit.c $(RDMA_CORE_SOURCES))
UNIT_TESTS += $(DTLS_TEST)

$(BUILD)/sanitized/test/tools/rdma/dtls/%.o tidy/test/tools/rdma/dtls/%: \
	PART_CFLAGS += $(RDMA_CFLAGS) -Itest/support

$(DTLS_TEST): $(DTLS_TEST_SOURCES:%.c=$(BUILD)/sanitized/%.o) $(DTLS_TEST_OBJECTS) FORCE
	$(call link,$(CC) $(SANITIZE) $(inputs) -lcmocka $(TOOL_HOST_LIBS) -o $@)

# The same with Debian 13's mbedTLS, whatever the host has.
MATRIX_TESTS += $(DTLS_TEST)-mbedtls-3.6

$(DTLS_TEST)-mbedtls-3.6: $(DTLS_TEST_SOURCES) $(DTLS_TEST_OBJECTS) $(DTLS_TEST) FORCE
	$(call link,folder=$$($(FETCH) mbedtls-3.6) && \
		$(CC) $(HOST_CFLAGS) $(SANITIZE) $(RDMA_CFLAGS) -Itest/support -isystem "$$folder/include" \
		$(filter %.c %.o,$^) $(foreach part,tls x509 crypto,"$$folder/libmbed$(part).a") -lcmocka -o $@)

TESTS += test/tools/rdma/dtls/sockets.sh
TEST_NEEDS.test/tools/rdma/dtls/ += $(BUILD)/rdma-call-many

$(BUILD)/host/test/tools/rdma/dtls/%.o: PART_CFLAGS += $(RDMA_CFLAGS)
$(BUILD)/rdma-call-many: $(BUILD)/host/test/tools/rdma/dtls/call-many.o $(RDMA_LIBRARY) FORCE
	$(call link,$(CC) $(inputs) $(TOOL_HOST_LIBS) -o $@)

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The RDMA library's DTLS layer on a simulated network.

DTLS_TEST := $(BUILD)/test/tools/rdma/dtls/test-dtls
DTLS_TEST_SOURCES := $(wildcard test/tools/rdma/dtls/*.c) $(RDMA_LAYER_SOURCES)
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

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# What imc gives to Prometheus.

TESTS += $(addprefix test/tools/imc/exporter/,alerts.sh http.sh text-file.sh)
MATRIX_TESTS += test/tools/imc/exporter/scraped-guests.sh

$(BUILD)/test/tools/imc/steady: $(BUILD)/ppc64le/test/tools/imc/exporter/steady.o FORCE
	$(call link,$(CROSS)gcc -static $(inputs) -o $@)
tidy/test/tools/imc/exporter/steady.c: PART_CFLAGS += --target=powerpc64le-linux-gnu

TEST_NEEDS.test/tools/imc/exporter/alerts.sh += fetched/prometheus
TEST_NEEDS.test/tools/imc/exporter/http.sh += fetched/prometheus \
	$(addprefix $(BUILD)/test/tools/imc/,imc made-up-node)
TEST_NEEDS.test/tools/imc/exporter/text-file.sh += $(BUILD)/imc $(BUILD)/test/tools/imc/made-up-node
TEST_NEEDS.test/tools/imc/exporter/scraped-guests.sh += $(LINUX_NEEDS) fetched/prometheus \
	$(BUILD)/test/tools/imc/steady

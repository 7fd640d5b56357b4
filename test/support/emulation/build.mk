# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# An emulation of the hardware under the firmware's sources, for host programs.

EMULATION_SOURCES := $(filter-out %/fake-bmc.c %/fake-pci.c %/fake-topology.c,$(wildcard test/support/emulation/*.c))
EMULATION_CFLAGS := -Iinclude -Itest/support/emulation -Itest/support

# The IMC component on a stub of a host firmware, with nothing else of Telemark.
STUB_HOST_SOURCES := $(IMC_SOURCES) $(EMULATION_SOURCES) test/support/stub-host.c test/support/imc-export.c

# The same on Telemark's own glue and drivers. FAKE_TOPOLOGY stands in for core/topology.c.
TELEMARK_HOST_SOURCES := $(IMC_SOURCES) $(EMULATION_SOURCES) test/support/telemark-host.c \
	test/support/imc-export.c hw/imc.c hw/deep-stop.c hw/xscom.c libfdt/write.c $(FLASH_SOURCES) \
	$(addprefix core/,catalog-load.c generation.c lock.c memory-map.c)
FAKE_TOPOLOGY := test/support/emulation/fake-topology.c
PCI_HOST_SOURCES := core/pci.c core/pci-calls.c hw/phb.c hw/xive.c test/support/emulation/fake-pci.c

$(BUILD)/host/test/support/emulation/%.o $(BUILD)/sanitized/test/support/emulation/%.o: \
	PART_CFLAGS += $(EMULATION_CFLAGS)
tidy/test/support/emulation/%: PART_CFLAGS += $(EMULATION_CFLAGS)

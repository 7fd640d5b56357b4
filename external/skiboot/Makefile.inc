# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Builds Telemark's IMC in place of hw/imc.c, in a skiboot tree that has Telemark's patch. The patch
# puts Telemark's files under hw/timc/, and hw/Makefile.inc includes this one.

include $(SRC)/hw/timc/settings.mk

TIMC_OBJS := $(TIMC_SOURCES:%.c=timc/%.o)
HW_OBJS := $(filter-out imc.o,$(HW_OBJS)) $(TIMC_OBJS)
SUBDIRS += $(sort $(patsubst %/,hw/%,$(dir $(TIMC_OBJS))))

# The glue sees only skiboot's headers and the component's one.
hw/timc/%.o: TIMC_INCLUDE = $(SRC)/hw/timc/include
hw/timc/external/skiboot/%.o: TIMC_INCLUDE = $(SRC)/hw/timc

# Every global symbol gets the prefix timc_. Telemark's style leaves the attribute const out. An old
# tree's linker script does not know the sections of DWARF 5, and would warn of each.
hw/timc/%.o: CFLAGS += -iquote $(TIMC_INCLUDE) $(TIMC_FEATURES) -DTELEMARK_VERSION='"$(TIMC_VERSION)"' \
	$(foreach name,$(TIMC_UNPREFIXED),-D$(name)=timc_$(name)) -Wno-suggest-attribute=const -gdwarf-4

# .version keeps skiboot's own, since a tree without git reads it back.
version.c: private override VERSION = $(addsuffix -telemark-$(TIMC_VERSION),$(shell cat .version))

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The variables of "make run". This file is read first: until they are
# unexported, make 4.4 expands them for every $(shell).

# Each variable is the flag of the same name. Its text travels in the
# environment, so that neither make nor the shell expands it.
RUN_VARIABLES := MACHINE CHIPS CORES THREADS MEM QEMU KERNEL BIOS FILES CMD \
	TIMEOUT ENGINE ENGINE_OPTIONS HTM_VALUES PNOR CATALOG PACKAGES ROOT KEY \
	BOOT_DISK OPAL_TRACE OPAL_TRACE_OPTIONS
# These hold a list, for a flag that may be repeated.
RUN_LISTS := SHARE SHARE_RO SHARE_EXCLUSIVE DISK FORWARD MODULE
# These are 1 or 0, for a flag that takes no value.
RUN_SWITCHES := COLD DEEP_STOP NET
unexport $(RUN_VARIABLES) $(RUN_LISTS) $(RUN_SWITCHES)
# These names are common in the environment, with other meanings.
$(foreach v,PACKAGES ROOT BOOT_DISK NET KEY $(RUN_LISTS),$(if $(filter environment,$(origin $(v))),$(eval undefine $(v))))
$(foreach v,$(RUN_VARIABLES) $(RUN_LISTS),$(eval export RUN_$(v) := $$(value $(v))))
flag_of = --$(shell echo $(1) | tr A-Z_ a-z-)
RUN_FLAGS = $(foreach v,$(RUN_VARIABLES),$(if $(RUN_$(v)),$(call flag_of,$(v))="$$RUN_$(v)")) \
	$(foreach v,$(RUN_LISTS),$(if $(RUN_$(v)),--list=$(v)="$$RUN_$(v)")) \
	$(foreach v,$(RUN_SWITCHES),$(if $(filter-out 0 1,$(value $(v))),$(error $(v) must be 1 or 0)) \
		$(if $(filter 1,$(value $(v))),$(call flag_of,$(v))))

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The variables of "make run". This file is read first: until they are
# unexported, make 4.4 expands them for every $(shell).

# Each variable is the flag of the same name. Its text travels in the
# environment, so that neither make nor the shell expands it.
RUN_VARIABLES := MACHINE CHIPS CORES THREADS MEM QEMU KERNEL BIOS FILES CMD \
	TIMEOUT ENGINE ENGINE_OPTIONS PNOR CATALOG
unexport $(RUN_VARIABLES)
$(foreach v,$(RUN_VARIABLES),$(eval export RUN_$(v) := $$(value $(v))))
RUN_FLAGS = $(foreach v,$(RUN_VARIABLES), \
	$(if $(RUN_$(v)),--$(shell echo $(v) | tr A-Z_ a-z-)="$$RUN_$(v)"))

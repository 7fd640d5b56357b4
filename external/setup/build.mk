# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Set-up. A rule names what it needs as an order-only prerequisite, such as
# "| need-cross". The packages of each group are listed in packages/.

FETCH := external/setup/fetch
NEEDS := $(patsubst external/setup/packages/%,need-%,$(wildcard external/setup/packages/*))

# The ppc64el libraries: usr/include and usr/lib/powerpc64le-linux-gnu. A link
# into the cache keeps the cache's name, spaces and all, out of the build.
SYSROOT ?= $(BUILD)/sysroot

# Those of the variables $(1) that the user has set.
set_by_user = $(strip $(foreach v,$(1), \
	$(if $(filter command environment,$(origin $(v))),$(v))))

# A dry run of the same goals tells which groups they need. So all is installed
# in one step, or named in one message. $(MAKE) is kept out of the recipe's own
# text, where it would make the dry run carry out that line too.
needed_groups = $(MAKE) -n $(MAKECMDGOALS) 2>/dev/null | sed -n 's/^: need-//p' | sort -u

.PHONY: set-up $(NEEDS)
set-up:
	external/setup/prepare-host $(BUILD)/set-up.log \
		'$(call set_by_user,CC CROSS SYSROOT)' $$($(needed_groups))

$(NEEDS): set-up
	: $@
ifeq ($(call set_by_user,SYSROOT),)
	$(if $(filter need-cross,$@),folder=$$($(FETCH) sysroot) && mkdir -p $(BUILD) && \
		{ [ $(SYSROOT) -ef "$$folder" ] || ln -sfn "$$folder" $(SYSROOT); })
endif

need-run need-test: need-dtc

# The libraries of imc and imc-rdma. The firmware needs none of them, so for the guest they are a
# component of their own, and a user's SYSROOT need not have them. If it does, nothing is fetched.
TOOL_LIBRARIES := json-c event_extra event_core mbedtls mbedx509 mbedcrypto
archives_in = $(TOOL_LIBRARIES:%=$(1)/usr/lib/powerpc64le-linux-gnu/lib%.a)
SYSROOT_LACKS := $(filter-out $(wildcard $(call archives_in,$(SYSROOT))),$(call archives_in,$(SYSROOT)))
GUEST_LIBRARIES := $(if $(SYSROOT_LACKS),$(BUILD)/tool-libraries,$(SYSROOT))

TOOL_HOST_LIBS := -Xlinker --as-needed $(TOOL_LIBRARIES:%=-l%) -lm
TOOL_GUEST_LIBS := $(call archives_in,$(GUEST_LIBRARIES)) -lm

.PHONY: guest-libraries
guest-libraries: | need-cross
ifneq ($(SYSROOT_LACKS),)
	folder=$$($(FETCH) tool-libraries) && mkdir -p $(BUILD) && \
		{ [ $(GUEST_LIBRARIES) -ef "$$folder" ] || ln -sfn "$$folder" $(GUEST_LIBRARIES); }
endif

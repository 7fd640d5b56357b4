# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Set-up. A rule names what it needs as an order-only prerequisite, such as
# "| need-cross". The packages of each group are listed in packages/.

FETCH := external/setup/fetch

# Those of the variables $(1) that the user has set.
set_by_user = $(strip $(foreach v,$(1), \
	$(if $(filter command environment,$(origin $(v))),$(v))))
install_packages = external/setup/install-packages $(1) '$(2)'

# The ppc64el libraries: usr/include and usr/lib/powerpc64le-linux-gnu. A link
# into the cache keeps the cache's name, spaces and all, out of the build.
SYSROOT ?= $(BUILD)/sysroot

.PHONY: need-host need-cross need-run need-test need-lint need-deb need-bench
need-host:
	$(call install_packages,host,$(call set_by_user,CC))

need-cross:
	$(call install_packages,cross,$(call set_by_user,CROSS))
ifeq ($(call set_by_user,SYSROOT),)
	folder=$$($(FETCH) sysroot) && mkdir -p $(BUILD) && \
	{ [ $(SYSROOT) -ef "$$folder" ] || ln -sfn "$$folder" $(SYSROOT); }
endif

need-run:
	$(call install_packages,run)
	$(call install_packages,qemu,$(if $(filter-out 7.2 10.0,$(value QEMU)),QEMU))

need-bench need-test need-lint need-deb: need-%:
	$(call install_packages,$*)

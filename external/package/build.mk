# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Installing and packaging. Any part may add its files to these lists with "+=",
# whether it is read before this one or after:
#   INSTALL_PROGRAMS   host programs, for lib/telemark with a link in bin
#   INSTALL_PRIVATE    files and folders that the launcher finds beside itself
#   INSTALL_LIBRARIES  for lib; a link stays a link
#   INSTALL_HEADERS    for include
#   INSTALL_CATALOGS   for share/telemark/catalogs
#   INSTALL_ALERTS     Prometheus's rules, for share/PACKAGE in both packages
#   INSTALL_MANUALS    NAME.SECTION; each NAME.h2m in this folder makes one
#   INSTALL_DOCUMENTS  for share/doc/telemark

PREFIX ?= /usr/local

INSTALL_PROGRAMS += $(LAUNCHER) $(CATALOG_TOOL)
INSTALL_PRIVATE += $(BUILD)/telemark.lid $(BUILD)/telemark.elf $(ENGINE_PLUGIN) \
	$(BUILD)/opal-trace.so $(BUILD)/share-guard.so
INSTALL_MANUALS += $(patsubst external/package/%.h2m,$(BUILD)/man/%.1,$(wildcard external/package/*.h2m))
INSTALL_DOCUMENTS += README.md CHANGELOG.md LICENSE doc $(BUILD)/package/telemark/copyright

UNITS := $(patsubst external/package/%,$(BUILD)/package/%,$(wildcard external/package/units/*.service))

$(BUILD)/package/units/%: external/package/units/% external/package/units/common.conf FORCE
	$(call build,sed '2$(comma)$$s/^# SPDX.*//' $(inputs) >$@)

$(BUILD)/package/%/copyright: external/package/debian/%/copyright external/package/debian/licences FORCE
	$(call build,cat $(inputs) >$@)

$(BUILD)/man/%.1: $(BUILD)/% external/package/%.h2m external/package/whole-help FORCE | need-manuals
	$(call build,help2man --no-info --locale=C.UTF-8 --source=Telemark --version-string=$(VERSION) \
		--include=external/package/$*.h2m --help-option=$< --output=$@ external/package/whole-help)

# RUN_NEEDS fills these folders, which no rule names.
LAUNCHER_FOLDERS = $(GUEST) $(BUILD)/setup $(BUILD)/selftest

INSTALL_NEEDS = $(RUN_NEEDS) $(INSTALL_PROGRAMS) $(INSTALL_PRIVATE) \
	$(INSTALL_LIBRARIES) $(INSTALL_HEADERS) $(INSTALL_MANUALS) $(INSTALL_DOCUMENTS)

# Run the command $(1) with the files laid out in $$tree. That is not under
# $(BUILD), where "sudo make install" would leave files of root's.
with_staged_tree = tree=$$(mktemp -d) && trap 'rm -rf "$$tree"' EXIT && \
	external/package/stage "$$tree" \
		--programs $(sort $(INSTALL_PROGRAMS)) \
		--private $(sort $(INSTALL_PRIVATE)) $(LAUNCHER_FOLDERS) \
		--libraries $(INSTALL_LIBRARIES) --headers $(INSTALL_HEADERS) \
		--catalogs $(INSTALL_CATALOGS) --alerts $(INSTALL_ALERTS) \
		--manuals $(sort $(INSTALL_MANUALS)) --documents $(INSTALL_DOCUMENTS) && \
	$(1)

# $(call make_deb,PACKAGE,ARCHITECTURE,DOCUMENTS) packs $$tree. DOCUMENTS are the folders, under
# /usr/share/doc, of the Debian packages whose static libraries are in it.
make_deb = external/package/make-deb "$$tree" $(VERSION) $(BUILD) $(1) $(2) \
	"$$(external/package/built-using $(CROSS)gcc $(3))"
GUEST_LIBRARY_DOCUMENTS = $(addprefix $(GUEST_LIBRARIES)/usr/share/doc/,libjson-c-dev libmbedtls-dev libevent-dev)
FIRMWARE_LIBRARY_DOCUMENTS = $(addprefix $(SYSROOT)/usr/share/doc/,libfdt-dev liblzma-dev)

# In the environment, spaces and quotes stay text.
install uninstall: export PREFIX := $(PREFIX)

.SECONDEXPANSION:
.PHONY: install uninstall deb tools-deb
install: $$(INSTALL_NEEDS) ## Install under PREFIX (/usr/local), within DESTDIR if set
	$(call with_staged_tree,external/package/deploy install "$$tree")

uninstall: ## Remove what "make install" put under PREFIX
	external/package/deploy uninstall

deb: $$(INSTALL_NEEDS) tools-deb | need-deb ## Build both Debian packages, and print the name of the host's
	$(call with_staged_tree,$(call make_deb,telemark,$$(dpkg --print-architecture), \
		$(GUEST_LIBRARY_DOCUMENTS) $(FIRMWARE_LIBRARY_DOCUMENTS)))

# For a POWER machine. Its name goes to standard error, since scripts read the other from "make deb".
tools-deb: $(addprefix $(BUILD)/,guest/bin/imc guest/bin/imc-rdma man/imc.1 man/imc-rdma.1) $(UNITS) \
		$(BUILD)/package/telemark-tools/copyright | need-deb
	tree=$$(mktemp -d) && trap 'rm -rf "$$tree"' EXIT && \
	external/package/stage "$$tree" --static $(filter $(BUILD)/guest/%,$^) --units $(UNITS) \
		--manuals $(filter %.1,$^) --headers external/imc/imc-region.h --tools_alerts $(INSTALL_ALERTS) \
		--credits LICENSE CHANGELOG.md $(filter %/copyright,$^) && \
	$(call make_deb,telemark-tools,ppc64el,$(GUEST_LIBRARY_DOCUMENTS)) >&2

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The variables that hold a path. This file is read before any of them is used.

# These reach scripts through the environment, so they can hold any text. make
# would expand a dollar sign in them on the way.
TEXT_PATHS := PREFIX DESTDIR IMC_CATALOGS TELEMARK_CACHE TELEMARK_MIRROR TELEMARK_SECURITY_MIRROR \
	XDG_CACHE_HOME TMPDIR
$(foreach v,$(TEXT_PATHS),$(if $(filter command environment,$(origin $(v))), \
	$(eval override export $(v) := $$(value $(v)))))

# These become parts of rules, where make has no way to quote.
RULE_PATHS := BUILD SYSROOT
special_characters := $$ % \# : ; = , ' " ` \ * ? [ ] ( ) { } < > | &

# What make cannot take in the path $(1), if anything.
path_problem = $(strip $(or $(if $(1),,an empty name),$(if $(word 2,x$(1)x),a space), \
	$(firstword $(foreach c,$(special_characters),$(findstring $(c),$(1)))), \
	$(if $(filter -%,$(1)),a leading -),$(if $(filter ~%,$(1)),a leading ~)))

$(foreach v,$(RULE_PATHS),$(if $(filter command environment,$(origin $(v))), \
	$(if $(call path_problem,$(value $(v))), \
	$(error $(v) is '$(value $(v))', but make cannot use a path with \
		$(call path_problem,$(value $(v))); give another path, such as a link to that folder))))

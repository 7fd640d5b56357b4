# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# skiboot with Telemark's IMC. skiboot is built in a copy of its tree, in which
# hw/imc.c is gone and our hw/imc.o, the glue and the component, has its place.
# The same files can also be written out as a patch.

SKIBOOT_PORT := $(BUILD)/skiboot-telemark.lid
SKIBOOT_GLUE := $(sort $(wildcard external/skiboot/*.c))
SKIBOOT_SOURCES := $(SKIBOOT_GLUE) $(IMC_SOURCES)
SKIBOOT_PATCH_FILES := $(SKIBOOT_SOURCES) $(addprefix external/skiboot/,glue.h versions.h Makefile.inc) \
	$(sort $(shell find hw/imc -name '*.h')) include/imc-state.h include/imc-nest-area.h \
	$(patsubst %,include/lib/%.h,bits byte-order compiler lock-word reason tree) $(BUILTIN_CATALOGS)

# In the environment, the path stays text.
unexport SKIBOOT
export SKIBOOT_TREE := $(value SKIBOOT)

# Prints the tree's folder. Not every shell expands a ~ after SKIBOOT=.
skiboot_tree = folder=$$SKIBOOT_TREE && case $$folder in ("~/"*) folder=$$HOME/$${folder\#"~/"} ;; esac && \
	if [ -z "$$folder" ]; then $(FETCH) skiboot; elif [ -d "$$folder" ]; then realpath -- "$$folder"; \
	else echo "skiboot: '$$folder' is no folder" >&2; false; fi

# What the owner's own builds have left in the tree must not get into ours.
SKIBOOT_LEFT_OUT := .git *.o *.a *.d *.elf *.lid *.lid.* *.map ./version.c asm-offsets.[hs]

# The user's -j, or else a job for each core. In the environment, it is no reason to build again.
export SKIBOOT_JOBS = $(filter -j%,$(MFLAGS))
skiboot_jobs = $${SKIBOOT_JOBS:--j$$(nproc)}

# $(call make_skiboot,ORDER,ARGUMENTS). skiboot has a KERNEL and a VERSION of its own.
make_skiboot = MAKEFLAGS= make -s --no-print-directory -C $(BUILD)/skiboot/$(1)/tree SRC=. CROSS=$(CROSS) \
	KERNEL= LITTLE_ENDIAN=$(if $(filter little,$(1)),1,0) \
	VERSION="$$(cat $(BUILD)/skiboot/version)" $(2) $(SKIBOOT_FLAGS)

# The warnings in skiboot's own files are not ours to mend, and stop the build of an old tree.
build_skiboot = $(call make_skiboot,$(1),$(skiboot_jobs) CWARNS=-w $(2))

# $(call skiboot_features,TREE) prints the macros that versions.h asks for.
skiboot_features = for name in $$(sed -nE 's/^.ifn?def TREE_HAS_//p' external/skiboot/versions.h); do \
	! grep -qw $$name $(1)/include/*.h || echo -DTREE_HAS_$$name; done

# The calls that the glue takes over or wraps, each with its number of arguments.
SKIBOOT_IMC_CALLS := IMC_COUNTERS_INIT:3 IMC_COUNTERS_START:2 IMC_COUNTERS_STOP:2
SKIBOOT_WRAPPED_CALLS := CEC_POWER_DOWN:1 CEC_REBOOT2:2 CEC_REBOOT:0 REINIT_CPUS:1
# The functions that skiboot calls. v6.0 lacks the second.
SKIBOOT_IMC_FUNCTIONS := imc_catalog_preload imc_decompress_catalog imc_init
SKIBOOT_REQUIRED_FUNCTIONS := imc_catalog_preload imc_init
list_functions = sed -nE '/^(extern )?void imc_decompress_catalog\(void\);/d; s/^(extern )?void (\w+)\(void\);/\2/p; t; /^[a-z].*\(/p'
list_opal_calls = sed -nE 's/^opal_call\(OPAL_($(1)), *\w+, *([0-9])\).*/\1:\2/p'

# $(call require_same,WHAT,COMMAND,EXPECTED)
require_same = found=$$($(2) | LC_ALL=C sort | xargs) && { [ "$$found" = '$(3)' ] || \
	{ echo "skiboot: '$$tree' does not fit: $(1) are \"$$found\", not \"$(3)\"" >&2; false; }; }

# "describe --dirty" would write to the tree's index.
describe_tree = name=$$(git --git-dir=.git describe --always) && \
	echo "$$name$$(git --no-optional-locks --git-dir=.git status --porcelain -uno | sed 's/.*/-dirty/; q')"

# Checks the tree, and lists its files. The list changes only if the tree has.
$(BUILD)/skiboot/files: FORCE | need-skiboot
	mkdir -p $(@D) && tree=$$($(skiboot_tree)) && ( cd "$$tree" && \
	{ [ -f Makefile.main ] && [ -f hw/imc.c ] || \
		{ echo "skiboot: '$$tree' is no skiboot tree with a hw/imc.c" >&2; false; }; } && \
	{ ! grep -qs hw/timc hw/Makefile.inc || { echo "skiboot: '$$tree' has our patch already; give a tree without it" >&2; false; }; } && \
	$(call require_same,the functions of include/imc.h, $(list_functions) include/imc.h,$(SKIBOOT_REQUIRED_FUNCTIONS)) && \
	$(call require_same,the calls of hw/imc.c,$(call list_opal_calls,\w+) hw/imc.c,$(SKIBOOT_IMC_CALLS)) && \
	$(call require_same,the calls that end an OS, \
		$(call list_opal_calls,CEC_\w+|REINIT_CPUS) core/*.c,$(SKIBOOT_WRAPPED_CALLS)) && \
	version=$$({ [ -e .git ] && $(describe_tree); } 2>/dev/null || cat .version 2>/dev/null || echo unknown) && \
	echo "$$version-telemark-$(VERSION)" | tr -cd 'A-Za-z0-9._+\n-' && echo "$$tree" && \
	find . -name .git -prune -o -type f -printf '%p %s %T@\n' | LC_ALL=C sort ) >$@.new
	if cmp -s $@.new $@; then rm $@.new; else head -n 1 $@.new >$(@D)/version && mv $@.new $@; fi

# A fresh copy, and the flags with which skiboot compiles, for use from here.
$(BUILD)/skiboot/%/flags: $(BUILD)/skiboot/files external/skiboot/versions.h FORCE | need-cross
	$(call build,rm -rf $(@D)/tree && mkdir $(@D)/tree && \
		tar -c -C "$$($(skiboot_tree))" $(SKIBOOT_LEFT_OUT:%='--exclude=%') . | \
			tar -x -m -C $(@D)/tree --no-same-owner && \
		rm $(@D)/tree/hw/imc.c && \
		$(call make_skiboot,$*,--eval 'flags: ; @echo $$(CPPFLAGS) $$(CFLAGS)' flags) | xargs -n 1 | \
		sed -E '/^-(Iinclude|MMD|pie|Wl.*)$$/d; s|^(-I)?\.(/\|$$)|\1$(@D)/tree/|' >$@ && \
		{ grep -qx -e -m$*-endian $@ || { echo 'skiboot: the tree cannot be built $*-endian' >&2; false; }; } && \
		$(call skiboot_features,$(@D)/tree) >>$@)

# With -Werror, a function or a field of skiboot's that has changed stops the build.
define skiboot_rules
$(BUILD)/skiboot/$(1)/%.o: %.c $(BUILD)/skiboot/$(1)/flags FORCE
	$$(call build,{ $(CROSS)gcc @$(BUILD)/skiboot/$(1)/flags -Werror -Wno-suggest-attribute=const -flto $$(SKIBOOT_CFLAGS) -MMD -MP -c $$< -o $$@ || \
		{ echo "skiboot: the tree does not fit $$<; the errors above say what differs" >&2; false; }; })

$(BUILD)/skiboot/$(1)/$(IMC_BUILTIN): $(IMC_BUILTIN:.o=.S) $(BUILTIN_CATALOGS) $(BUILD)/skiboot/$(1)/flags FORCE
	$$(call build,$$(call assemble_catalogs,$(CROSS)gcc @$(BUILD)/skiboot/$(1)/flags))

$(BUILD)/skiboot/$(1)/imc.o: $(addprefix $(BUILD)/skiboot/$(1)/,$(SKIBOOT_SOURCES:.c=.o) $(IMC_BUILTIN))
endef
$(foreach order,big little,$(eval $(call skiboot_rules,$(order))))

# The glue sees only skiboot's headers and the component's one.
SKIBOOT_CFLAGS = -iquote $(if $(filter external/skiboot/%,$<),.,include) -ffile-prefix-map="$$PWD"=. \
	-DTELEMARK_VERSION='"$(VERSION)"'

# One object, optimised as a whole, in which only the functions that skiboot calls are global.
$(BUILD)/skiboot/%/imc.o: FORCE
	$(call build,$(call serial_link,@$(@D)/flags) -r -nostdlib -flinker-output=nolto-rel $(inputs) -o $@ && \
		$(CROSS)objcopy $(SKIBOOT_IMC_FUNCTIONS:%=--keep-global-symbol=%) $@)

$(BUILD)/skiboot/%/skiboot.lid: $(BUILD)/skiboot/%/imc.o FORCE
	$(call link,cp $< $(@D)/tree/hw/imc.o && \
		{ $(call build_skiboot,$*,skiboot.lid) >$(@D)/log 2>&1 || \
			{ tail -n 20 $(@D)/log >&2; echo "skiboot: its build failed; the log is $(@D)/log" >&2; false; }; } && \
		cp $(@D)/tree/skiboot.lid $@)

SKIBOOT_ORDER := $(if $(filter 1,$(LITTLE_ENDIAN)),little,big)

$(SKIBOOT_PORT): $(BUILD)/skiboot/$(SKIBOOT_ORDER)/skiboot.lid FORCE
	$(call link,rm -f $@.xz $@.xz.stb && cp $(<D)/tree/skiboot.elf $(@:.lid=.elf) && cp $< $@)

.PHONY: skiboot
skiboot: $(SKIBOOT_PORT) ## Build skiboot with our IMC; SKIBOOT=DIR takes your own tree

.PHONY: skiboot-signed
skiboot-signed: $(SKIBOOT_PORT) | need-signing ## The same, packed and signed with skiboot's development keys
	$(call build_skiboot,$(SKIBOOT_ORDER),skiboot.lid.xz.stb) >&2
	for suffix in xz xz.stb; do \
		cp $(BUILD)/skiboot/$(SKIBOOT_ORDER)/tree/skiboot.lid.$$suffix $<.$$suffix || exit; \
	done
	echo $<.xz.stb

# The object shows that the tree fits.
$(BUILD)/skiboot-telemark.patch: external/skiboot/make-patch $(BUILD)/skiboot/big/imc.o $(SKIBOOT_PATCH_FILES) FORCE
	$(call link,$< $(BUILD)/skiboot/big/tree $(VERSION) "$$(grep -e -DTREE_HAS_ $(BUILD)/skiboot/big/flags)" \
		'$(IMC_HELPERS)' $(SKIBOOT_PATCH_FILES) >$@)

.PHONY: skiboot-patch
skiboot-patch: $(BUILD)/skiboot-telemark.patch ## Write our IMC as a patch for the tree in SKIBOOT=DIR

# The glue needs skiboot's headers. The compiler checks it as it builds.
$(SKIBOOT_GLUE:%=tidy/%): $(BUILD)/skiboot/big/flags | need-lint
	clang-tidy --quiet --header-filter=hw/imc/ $(@:tidy/%=%) -- --target=powerpc64-linux-gnu \
		$$(grep -A 1 -E '^-(I|D|include|isystem)' $< | grep -v '^-[-fmW]') -iquote . \
		-DTELEMARK_VERSION='""' -fno-caret-diagnostics -w

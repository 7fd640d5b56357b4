# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The linters, over every tracked or new file. A part adds a linter's target to
# LINTS, and gives clang-tidy its flags with "tidy/DIR/%: PART_CFLAGS += ...".

LINTS += lint-format lint-shell lint-pages lint-lists lint-folders
TESTS += test/lint/linters.sh

PROJECT_FILES = $(or $(wildcard $(shell git ls-files --cached --others --exclude-standard)), \
	$(error the linters need a git checkout))
C_FILES = $(filter %.c %.h,$(PROJECT_FILES))
SHELL_FILES = $(shell awk 'FNR == 1 && (FILENAME ~ /\.sh$$/ || /^.!.*[\/ ](ba|da)?sh( |$$)/) || \
	/^. shellcheck shell=/ { print FILENAME; nextfile } FNR > 3 { nextfile }' $(PROJECT_FILES))

.PHONY: lint format lint-format lint-shell lint-pages lint-lists lint-folders
lint: | need-lint ## Run the linters; "make tidy/FILE.c" checks one C file
	$(MAKE) --keep-going --output-sync $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) \
		$(LINTS) $(addprefix tidy/,$(filter %.c,$(C_FILES)))

format: | need-lint ## Lay out the C sources with clang-format
	clang-format -i $(C_FILES)

lint-format: | need-lint
	clang-format --dry-run --Werror $(C_FILES)

lint-shell: | need-lint
	shellcheck $(SHELL_FILES)

lint-pages:
	awk -f test/lint/pages.awk $(filter %.md,$(PROJECT_FILES))

lint-lists:
	LISTED='$(patsubst $(BUILD)/%,%,$(ALL_TESTS) $(SOAK_TESTS) $(HOST_TESTS))' PREFIXES='$(NEED_PREFIXES)' \
		awk -f test/lint/listed.awk $(filter test/%,$(PROJECT_FILES))

lint-folders:
	printf '%s\n' $(filter external/imc/% external/launcher/%,$(PROJECT_FILES)) | awk -f test/lint/folders.awk

# Without carets, clang does not count aloud the warnings that it hid.
tidy/%.c: %.c | need-lint need-host need-unit need-cross
	clang-tidy --quiet $< -- $(HOST_CFLAGS) $(PART_CFLAGS) -fno-caret-diagnostics
	$(CC) -MM $(HOST_CFLAGS) $(filter-out --target=%,$(PART_CFLAGS)) $< | awk -f test/lint/includes.awk

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Tests of set-up and of the build itself.

TESTS += $(addprefix test/tools/setup/,fetch.sh prepare-host.sh rebuild.sh signatures.sh)
MATRIX_TESTS += test/tools/setup/rebuild.sh,whole
TEST_NEEDS.test/tools/setup/fetch.sh += $(RUN_NEEDS)
TEST_NEEDS.test/tools/setup/rebuild.sh += $(RUN_NEEDS) imc imc-rdma
TEST_NEEDS.test/tools/setup/signatures.sh += launcher-scripts need-run

HOST_TESTS := test/tools/setup/fresh-host.sh,trixie,root,no-security,run,install,deb,check \
	test/tools/setup/fresh-host.sh,bookworm,sudo,security,run,install,deb
HOST_TESTS += test/tools/setup/fresh-host.sh,trixie,sudo,security,run \
	test/tools/setup/fresh-host.sh,bookworm,root,no-security,run

.PHONY: check-hosts
check-hosts: export TEST_JOBS ?= 1
check-hosts: export TEST_TIMEOUT ?= 3600
check-hosts: | need-roots ## As root: try the README's commands in a fresh Debian 12 and 13
	$(call run_tests,$(HOST_TESTS))

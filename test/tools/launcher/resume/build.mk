# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Saved guests.

RESUME_TESTS := test/tools/launcher/resume
TESTS += $(RESUME_TESTS)/runs.sh
MATRIX_TESTS += $(RESUME_TESTS)/mishaps.sh $(RESUME_TESTS)/key.sh \
	$(RESUME_TESTS)/runs.sh,--machine=powernv10,--threads=8,--cores=1 \
	$(RESUME_TESTS)/runs.sh,--machine=powernv11,--qemu=latest,--kernel=latest \
	$(RESUME_TESTS)/runs.sh,--kernel=6.1,--deep-stop \
	$(RESUME_TESTS)/runs.sh,--kernel=6.12-64k,--chips=2
TEST_NEEDS.$(RESUME_TESTS)/key.sh += fetched/qemu-latest fetched/kernel-6.1

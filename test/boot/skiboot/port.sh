# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# Skips the test that sources this unless skiboot with our IMC could be built.
# shellcheck disable=SC2034 # for the tests
port=${BUILD:-build}/skiboot/big/skiboot.lid

if [[ -f ${BUILD:-build}/skiboot/not-fetched ]]; then
	skip "skiboot with our IMC works" \
		"Debian's source of skiboot cannot be fetched: $(tail -n 2 "${BUILD:-build}/skiboot/not-fetched" | xargs -d '\n')"
	finish
fi

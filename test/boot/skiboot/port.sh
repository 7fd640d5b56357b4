# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# Skips the test that sources this unless skiboot with our IMC could be built. $skiboot may name
# the component of the cache that it was built from.
port_build=${BUILD:-build}
[[ ${skiboot:-skiboot} == skiboot ]] || port_build+=/$skiboot
# shellcheck disable=SC2034 # for the tests
port=$port_build/skiboot/big/skiboot.lid

if [[ -f $port_build/skiboot/not-fetched ]]; then
	skip "skiboot with our IMC works" \
		"Debian's source of skiboot cannot be fetched: $(tail -n 2 "$port_build/skiboot/not-fetched" | xargs -d '\n')"
	finish
fi

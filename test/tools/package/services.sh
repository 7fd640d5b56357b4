#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The services of telemark-tools, under Debian's systemd and dpkg in a guest: services.sh [FLAG...]
set -u
. test/support/helpers.sh

cp test/tools/package/guest/* external/selftest/tap.sh "$work"
cp "$build"/telemark-tools_*_ppc64el.deb "$work/tools.deb"

# Like version 0.1.0.
dpkg-deb --raw-extract "$work/tools.deb" "$work/old"
rm "$work"/old/DEBIAN/{pre,post}*
dpkg-deb --root-owner-group -Znone --build "$work/old" "$work/without-scripts.deb" >/dev/null

"$telemark" --timeout 3000 --share "$work:/test" "$@" \
	--packages 'systemd dpkg util-linux diffutils findutils grep sed init-system-helpers perl-base' \
	--cmd '/test/start-systemd /test/life-cycle.sh /test/results' 2>&1 | note
cat "$work/results"

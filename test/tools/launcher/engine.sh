#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The launcher loads the engine model, as make's variables ask.
. test/support/helpers.sh

loads() {
	same "$status $(<"$work/err")" '0 ' && grep -qE -- "-plugin .*$1" "$work/out"
}

# The variable's flag, as make would pass it.
make_dry_run() {
	printf '#!/bin/sh\nexec "%s" --dry-run "$@"\n' "$telemark" >"$work/launcher"
	chmod +x "$work/launcher"
	capture env -u MAKEFLAGS make run BUILD="${BUILD:-build}" \
		-o "$work/launcher" LAUNCHER="$work/launcher" RUN_NEEDS= "$@"
}

capture "$telemark" --dry-run
check 'the model is the default' loads 'imc-engine\.so,ram='
make_dry_run ENGINE=0
check 'ENGINE=0 turns the model off' loads ',model=off'
make_dry_run ENGINE_OPTIONS=log=on
check 'ENGINE_OPTIONS reaches the plugin' loads ',log=on'
finish

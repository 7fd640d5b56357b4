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

# notes COUNT FLAG...: the launcher says so many times that some events are not modelled.
notes() {
	capture "$telemark" --dry-run "${@:2}"
	same "$status $(grep -c 'model does not feed' "$work/err")" "0 $1"
}

sed 's/reg = <0x940 8>/reg = <0x948 8>/' hw/catalogs/power9.dts >"$work/moved.dts"
"$build/imc-catalog" pack --flash --output "$work/flash" power9="$work/moved.dts" \
	power10=hw/catalogs/power10.dts
check "the model feeds all of POWER9's built-in catalog" notes 0 --catalog hw/catalogs/power9.dts
check "and all of POWER10's, whatever else the flash holds" notes 0 --machine powernv10 --pnor "$work/flash"
check 'a catalog with another event gets one line' notes 1 --catalog "$work/moved.dts"
check 'so does a flash that holds it' notes 1 --pnor "$work/flash"
finish

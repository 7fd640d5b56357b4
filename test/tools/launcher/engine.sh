#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The launcher loads the engine model unless it is told not to, or QEMU is too old.
. test/support/helpers.sh

loads() {
	same "$status $(<"$work/err")" '0 ' && grep -qE -- "-plugin .*$1" "$work/out"
}

loads_nothing() {
	same "$status" 0 && grep -q -- -bios "$work/out" &&
		lacks -plugin "$work/out"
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
capture "$telemark" --dry-run --engine-options log=on,dead=0 --engine-options faulty=1
check '--engine-options repeats, and reaches the plugin' loads ',log=on,dead=0,faulty=1'
capture "$telemark" --dry-run --engine 0
check '--engine 0 gives plain QEMU' loads_nothing
make_dry_run ENGINE=0
check 'ENGINE=0 gives plain QEMU' loads_nothing
make_dry_run ENGINE_OPTIONS=log=on
check 'ENGINE_OPTIONS reaches the plugin' loads ',log=on'

capture "$telemark" --dry-run --qemu 7.2
check 'QEMU 7.2 goes on with no plugin' loads_nothing
check 'one line says that QEMU 7.2 counts nothing' same "$(<"$work/err")" \
	'telemark: the IMC counters will read 0: the engine model needs QEMU 10.0 or later'
capture "$telemark" --dry-run --qemu 7.2 --engine 0
check '--engine 0 silences the notice about QEMU 7.2' same "$status $(<"$work/err")" '0 '
finish

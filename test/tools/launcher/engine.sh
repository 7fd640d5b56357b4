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
make_dry_run ENGINE=0
check 'ENGINE=0 turns the model off' loads ',model=off'
make_dry_run ENGINE_OPTIONS=log=on
check 'ENGINE_OPTIONS reaches the plugin' loads ',log=on'

# unrepaired RELEASE PLUGIN_STATUS CAUSE: --engine 0 works with a mock of such a QEMU, and says the risk.
unrepaired() {
	cat >"$work/qemu" <<-EOF
		#!/bin/sh
		[ "\$1" != -plugin ] || exit $2
		echo QEMU emulator version $1
	EOF
	chmod +x "$work/qemu"
	capture "$telemark" --dry-run --engine 0 --qemu "$work/qemu"
	loads_nothing && ended 0 "$3"
}

check '--engine 0 needs no plugin on an unknown QEMU' unrepaired 99.0.0 0 'newer than any'
check '--engine 0 needs no support for plugins' unrepaired 10.0.0 1 'built without plugins'
finish

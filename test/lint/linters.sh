#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The project's own linters find what they are meant to find.
. test/support/helpers.sh

linters=$PWD/test/lint

# includes SOURCE HEADER STATUS
includes() {
	awk -f "$linters/includes.awk" <<<"a.o: $1 \\"$'\n'" $2" >"$work/out"
	same $? "$3"
}

while read -r source header; do
	check "$source may not include $header" includes "$source" "$header" 1
done <<'END'
hw/imc/calls.c include/xscom.h
hw/imc/calls.c hw/imc/../../include/log.h
hw/imc/calls.c include/lib/xz.h
core/lib/xz.c include/log.h
core/boot.c hw/imc/telemark-imc.h
hw/imc.c hw/imc/machine.h
external/engine/core.c include/lib/bits.h
external/imc/main.c external/launcher/host/paths.h
external/imc/main.c test/support/unit.h
external/launcher/wire/decoder.c external/launcher/host/outlet.h
external/launcher/qemu/flash.c external/launcher/options/options.h
external/launcher/qemu/command.c external/launcher/run/relay.h
external/imc/sample/gap.c external/imc/sample/../linux/mapped.h
external/imc/linux/source.c external/imc/report/report.h
external/imc/remote/ports.c external/imc/commands/remote-options.h
external/imc/status/text.c external/imc/top/rows.h
elsewhere/new.c include/lib/bits.h
test/elsewhere/new.c include/lib/bits.h
test/support/unit.c test/unit/proof/imc-spec.h
test/unit/hw/test-xscom.c external/engine/model.h
test/boot/client/calls.c hw/imc/registers.h
test/tools/engine/unit/rig.c hw/imc/registers.h
test/tools/launcher/unit/test-ports.c external/imc/command.h
test/tools/imc/unit/test-gain.c test/support/emulation/fake-xscom.h
END
check 'the glue may include the public header' includes hw/imc.c hw/imc/telemark-imc.h 0
check 'a tool may include its own headers' includes external/imc/main.c external/imc/linux/files.h 0

check "a test may include its program's headers" \
	includes test/tools/engine/unit/rig.c external/engine/model.h 0

# folder_gives COUNT COMPLAINT
folder_gives() {
	{ seq -f a/%g.c "$1" && echo a/b/c.c; } | awk -f "$linters/folders.awk" >"$work/out"
	same "$?: $(<"$work/out")" "$2"
}

check 'a folder may have 22 files' folder_gives 22 '0: '
check 'a larger folder fails' folder_gives 23 '1: a: has 23 files, more than 22; split it by subject'

# lists_give TESTS PREFIXES COMPLAINT
lists_give() (
	cd "$work" || exit
	LISTED=$1 PREFIXES=$2 awk -f "$linters/listed.awk" t/* >out
	same "$?: $(<out)" "$3"
)

mkdir "$work/t" && echo '#!/bin/sh' >"$work/t/a.sh"
echo text | tee "$work"/t/{shared.sh,rig.c} >"$work/t/test-b.c"
check 'listed tests and their helpers pass' lists_give 't/a.sh,1 t/test-b' 't/ t/a.sh,1' '0: '
check 'a script that no list names fails' \
	lists_give t/test-b '' '1: t/a.sh: no list names this test; see test/build.mk'
check 'a unit test that no list names fails' \
	lists_give t/a.sh '' '1: t/test-b.c: no list names this test; see test/build.mk'
check 'needs that fit no test fail' \
	lists_give 't/a.sh t/test-b' t/c.sh '1: TEST_NEEDS.t/c.sh fits no test; see test/build.mk'

# page_gives TEXT COMPLAINT
page_gives() {
	printf '%b\n' "$1" >doc/page.md
	awk -f "$linters/pages.awk" doc/page.md README.md >out
	same "$?: $(<out)" "$2"
}

cd "$work" && mkdir doc && printf '# Top\n## The "first" step\n' >README.md
check 'a page with a title and good links passes' \
	page_gives '# Page\n[a](../README.md#the-first-step) [b](#page) [c](https://example.org)' '0: '
check 'a page without a title fails' \
	page_gives '| stray |\n# Page' '1: doc/page.md:1: the page must start with its title'
check 'a link to a missing file fails' \
	page_gives '# Page\n[a](page.md) [b](gone.md)' '1: doc/page.md:2: there is no file gone.md'
check 'a link to a missing heading fails' \
	page_gives '# Page\n[a](../README.md#gone)' '1: doc/page.md:2: there is no heading README.md#gone'
finish

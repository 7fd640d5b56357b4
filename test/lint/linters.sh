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
elsewhere/new.c include/lib/bits.h
END
check 'the glue may include the public header' includes hw/imc.c hw/imc/telemark-imc.h 0
check 'a tool may include its own headers' includes external/imc/main.c external/imc/linux/files.h 0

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

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# "make install", "make uninstall", "make deb" and the man pages.
set -u
. test/support/helpers.sh

destdir="$work/it's a st\$age"
# shellcheck disable=SC2016
prefix='/opt/my "tools" $(error) `x` #%;\*'
root=$destdir$prefix

run_make() {
	capture env -u MAKEFLAGS make BUILD="${BUILD:-build}" \
		DESTDIR="$destdir" PREFIX="$prefix" "$@"
}

printed() {
	[[ $status == 0 ]] || {
		note <"$work/err"
		return 1
	}
	grep -qE -- "$1" "$work/out"
}

contents() {
	(cd "$root" && find . -mindepth 1 | sort | xargs)
}

# A program's help, and that of each command that its man page gives.
all_help() {
	local command
	"$root/bin/$1" --help
	sed -nE "s/^ +(Usage: +)?$1 +([a-z]+) .*/\2/p" "$work/page" | sort -u | while read -r command; do
		"$root/bin/$1" "$command" --help 2>/dev/null
	done
}

# names_flags: the rendered page has every flag of the help on standard input.
names_flags() {
	local flags flag absent=
	flags=$(grep -oE -- '(^|[ [|])--?[a-zA-Z][a-z-]*' | tr -d ' [|' | sort -u)
	for flag in $flags; do
		grep -qE -- "(^|[^a-z-])$flag([^a-z-]|$)" "$work/page" || absent+=" $flag"
	done
	[[ $flags ]] && same "$absent" ''
}

renders() {
	zcat "$1" | groff -man -ww -Tascii -P-cbou -rHY=0 >"$work/page" 2>"$work/warnings"
	[[ -s $work/page ]] && same "$(<"$work/warnings")" ''
}

depends_on() {
	local package
	dpkg-deb --field "$deb" Depends | tr -d , >"$work/depends"
	for package; do
		same "$package: $(tr ' ' '\n' <"$work/depends" | grep -cxE "$package")" "$package: 1" ||
			return
	done
}

mkdir -p "$root"/{bin,share}
touch "$root/bin/other"
before=$(contents)

run_make install PREFIX=relative
check 'a relative PREFIX is refused' ended 2 'must be an absolute path'

run_make install DESTDIR="$work/two"$'\n'lines
check 'a newline in DESTDIR is refused' ended 2 'cannot hold a newline'
run_make install BUILD="$work/a\$b"
check 'a BUILD that make cannot use is refused' ended 2 'cannot use a path with $'

echo mine >"$root/bin/imc"
run_make install
check "make install refuses to overwrite another's file" ended 2 "$root/bin/imc"
check 'a refused installation changes nothing' same "$(<"$root/bin/imc") $(rm "$root/bin/imc" && contents)" "mine $before"

run_make install
echo mine >"$root/include/imc-rdma.h"
run_make install
check 'make install refuses to overwrite a file that has replaced its own' ended 2 "$root/include/imc-rdma.h"
run_make uninstall
check 'make uninstall keeps that file' same "$status $(<"$root/include/imc-rdma.h")" '0 mine'
rm -r "${root:?}/include"

mask=$(umask)
run_make install
# Version 0.1.0 kept no checksums.
rm "$root/lib/telemark/checksums"
sed -i /checksums/d "$root/lib/telemark/manifest"
echo lib/telemark/obsolete >>"$root/lib/telemark/manifest"
touch "$root/lib/telemark/obsolete"
umask 077
run_make install
umask "$mask"
check 'make install works where DESTDIR and PREFIX have spaces, quotes and dollar signs' ended 0 "Installed in $root"
check "make install removes an earlier version's files" test ! -e "$root/lib/telemark/obsolete"
check 'all may read it, whatever the umask' \
	same "$(find "$root"/{lib,share} ! -perm -444 -o -perm -100 ! -perm -111)" ''
check "no file holds the checkout's path" \
	same "$(LC_ALL=C grep -rlaP "(?<![\w./])\Q$PWD\E(?![\w-])" "$root")" ''

capture env -C / "$root/bin/telemark" --catalog "$PWD/hw/catalogs/power9.dts"
check 'the installed launcher packs a catalog and runs the demonstration' \
	printed '^ +sort +[1-9][0-9,]+ +[1-9]'
check 'the demonstration ends with calls from its trace' printed '^ +chip 0 nest command <- 1 resume$'

capture "$root/bin/telemark" --gdb --timeout 1
capture bash -c "$(grep '^  gdb-multiarch ' "$work/err") --nx --batch -ex 'info line timc_start'"
check "its command for gdb finds the firmware's symbols" printed '^Line .*calls.c.* 0x300'

check 'the built-in catalogs are installed' diff -r -x '*.mk' hw/catalogs "$root/share/telemark/catalogs"
check 'the alert rules are installed' cmp external/imc/exporter/imc-alerts.yml "$root/share/telemark/imc-alerts.yml"

for page in "$root"/share/man/man*/*; do
	check "${page##*/} renders without warnings" renders "$page"
done
for program in "$root"/lib/telemark/*; do
	name=${program##*/}
	[[ -L $root/bin/$name ]] || continue
	capture "$root/bin/$name" --version
	check "$name gives its version" printed "^$name .*[0-9]+\.[0-9]+"
	renders "$root/share/man/man1/$name.1.gz"
	check "the page of $name has every flag of its help" names_flags < <(all_help "$name")
done

mkdir "$work/path"
ln -s "$(command -v realpath)" "$work/path"
capture env PATH="$work/path" TELEMARK_CACHE="$work/cache" "$root/bin/telemark"
check 'missing host packages are named' ended 125 'apt-get install apt dpkg util-linux'

touch "${BUILD:-build}/telemark_0.0.0_$(dpkg --print-architecture).deb"
run_make deb
deb=$(<"$work/out")
dpkg-deb --extract "$deb" "$work/deb"
check "the package holds the same files, but for stripping and Debian's own" same "$(
	diff -rq --no-dereference -x manifest -x checksums -x other -x lintian -x changelog.gz \
		"$root" "$work/deb/usr" 2>&1 | grep -vE '/usr/lib/(telemark/[a-z-]+(\.so)?|[a-z-]+\.a) differ$'
)" ''
renders "$root/share/man/man1/imc.1.gz"
capture "$work/deb/usr/bin/telemark" --cmd 'imc --version && imc --help'
check "its launcher boots a guest, whose imc gives its version" printed '^imc [0-9]+\.[0-9]+'
check "imc's manual page has every flag of its help" names_flags <"$work/out"
check "no other version's package is left beside it" \
	same "$(echo "${deb%/*}"/telemark_*.deb)" "$deb"
check "the package's files belong to root" \
	same "$(dpkg-deb --contents "$deb" | cut -d ' ' -f 2 | sort -u)" root/root
check 'the package depends on what is linked, run and fetched with' \
	depends_on 'libglib2.0-0(t64)?' libfdt1 liblzma5 device-tree-compiler cpio binutils \
	'libmbedtls[0-9]+(t64)?' 'libevent-extra-.*' apt debian-archive-keyring

tools=$(echo "${deb%/*}"/telemark-tools_*_ppc64el.deb)
check 'the package for POWER machines has the programs, their pages and the services' same \
	"$(dpkg-deb --contents "$tools" | awk '/^-/ && !/share.(doc|lintian)/ { print $NF }' | sed 's|.*/||' | sort | xargs)" \
	'imc imc-alerts.yml imc-exporter.service imc-metrics.service imc-rdma imc-rdma.1.gz imc-region.h imc-serve.service imc.1.gz'

run_make uninstall
check 'uninstalling leaves exactly what was there before' same "$(contents)" "$before"
run_make uninstall
check 'uninstalling again is harmless' ended 0 'Nothing to remove'
finish

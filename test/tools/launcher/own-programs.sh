#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The guest runs the programs, libraries and scripts that it was given, or the launcher says why not.
. test/support/helpers.sh

cc=${CROSS:-powerpc64le-linux-gnu-}gcc

# program NAME LIBRARY ANSWER: it prints the answer of a library in its own folder.
program() {
	mkdir "$work/$1"
	echo "int answer(void) { return $3; }" | "$cc" -shared -fPIC -xc - -o "$work/$1/lib$2.so"
	printf '#include <stdio.h>\nint answer(void);\nint main(void) { printf("%%d\\n", answer()); }' |
		"$cc" -xc - -o "$work/$1/$1" -L"$work/$1" "-l$2" "-Wl,-rpath,\$ORIGIN" ||
		bail_out "cannot build $1"
}

# refused REGEX FILE...
refused() {
	refuses 125 "$1" "$telemark" --dry-run --files "${*:2}"
}

program old answer 1
program new answer 2
program other other 3
mkdir "$work/twin"
cp "$work/old/old" "$work/twin/twin"
cp "$work/old/libanswer.so" "$work/twin"
check 'two different libraries of one name are refused' \
	refused 'different libraries called libanswer.so' "$work/old/old" "$work/new/new"
check "a file may not take the place of a program's own library" \
	refused 'gives a different libanswer.so' "$work/old/old" "$work/new/libanswer.so"
printf 'int answer(void) { return 4; }' | "$cc" -shared -fPIC -xc - -o "$work/libz.so.1"
echo 'int answer(void); int main(void) { return answer(); }' |
	"$cc" -xc - -o "$work/zipper" -L"$work" -l:libz.so.1
check "a library may not take the place of perf's" \
	refused 'perf needs a different libz.so.1' "$work/zipper" "$work/libz.so.1"

for name in sort test modprobe; do
	cp "$work/old/old" "$work/old/$name"
	check "a file called $name, which the shell would pass over, is refused" \
		refused "for '$name' the guest's shell would run .*rename it" "$work/old/$name"
done

# 183 is arm64.
cp "$work/old/old" "$work/foreign"
printf '\267' | dd of="$work/foreign" bs=1 seek=18 conv=notrunc status=none
capture "$telemark" --dry-run --file "$work/foreign"
check 'a program for another processor is named' ended 0 'is built for arm64'

printf '#!/bin/sh\r\nif true; then\r\necho windows\r\nfi\r\n' >"$work/windows"
printf '\xef\xbb\xbf#!/bin/env sh\necho marked\n' >"$work/marked"
printf '\xef\xbb\xbfa,b\r\n' >"$work/table.csv"
capture "$telemark" --timeout 900 \
	--files "$(echo "$work"/{old/old,twin/twin,other/other,windows,marked,table.csv})" \
	--cmd $'old\r\ntwin\r\nother\r\nwindows\r\nmarked\r\ncat /bin/table.csv\r\n'
check 'a --cmd with Windows line ends runs, with no complaint' same "$status $(<"$work/err")" '0 '
check 'each program has its library, and copies of one are no conflict' \
	same "$(head -n 3 "$work/out" | xargs)" '1 1 3'
check 'scripts run despite Windows line ends or a byte order mark' \
	same "$(sed -n 4,5p "$work/out")" $'windows\nmarked'
check 'a file of data keeps every byte' cmp "$work/table.csv" <(tail -n +6 "$work/out")

capture "$telemark" --timeout 900 --packages numactl --cmd 'numactl --hardware'
check "a program of a Debian package runs, with its library" has '^node 0 cpus: 0 1$' "$work/out"
finish

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# serve, get and put over loopback: regions, samples, dumps and errors.

. test/tools/rdma/common.sh

HERE=127.0.0.1

# gets EXPECTED-FILE ARGUMENT...
gets() {
	imc-rdma get "$HERE" "${@:2}" >got && cmp got "$1"
}

# part OFFSET LENGTH
part() {
	tail -c "+$(($1 + 1))" data | head -c "$2"
}

stag_of() {
	awk -v line="$1" 'NR == line { print $1 }' table
}

head -c 5000003 /dev/urandom >data
echo colons >a:1:2
truncate -s 5G huge && echo end >>huge
serve data data:0x1008:100 a:1:2 a:1:2:1:3 huge

check 'serve prints STAG LENGTH FILE' same \
	"$(sed -E 's/^0x[0-9a-f]{8} //' table | paste -sd ,)" \
	'5000003 data,100 data,7 a:1:2,3 a:1:2,5368709124 huge'
check 'serve binds to 127.0.0.1' has '127\.0\.0\.1:4793' <(ss -uln)
check "get fetches to the region's end" gets data "$stag"
check 'get fetches from an odd offset' gets <(part 3 5000000) "$stag" --offset 3
check 'get fetches nothing from the very end' gets /dev/null "$stag" --offset 5000003
check 'get fetches a part of a region' gets <(part 13 5) "$stag" --offset 13 --length 5
check 'a range of a file is a region' gets <(part 4104 100) "$(stag_of 2)"
check 'a name may hold colons' gets a:1:2 "$(stag_of 3)"
check 'offsets reach beyond 4 GiB' \
	gets <(echo end) "$(stag_of 5)" --offset $((5 << 30))
check 'lengths reach beyond 4 GiB' \
	rdma_exits 1 'has 5368709124 bytes' get "$HERE" "$(stag_of 5)" --length 0x200000000
check 'finding a length is no refusal' lacks refused log

together() {
	local clients=() i

	for i in 1 2 3 4; do
		imc-rdma get "$HERE" "$stag" -o "copy$i" &
		clients+=($!)
	done
	wait "${clients[@]}"
	cat copy[1-4] | cmp - <(cat data data data data)
}
check 'several gets run at once' together

printf fresh | dd of=data conv=notrunc status=none
check 'a READ sees fresh contents' gets <(printf fresh) "$stag" --length 5

echo old >private && chmod 600 private && ln -s private link
imc-rdma get "$HERE" "$(stag_of 3)" -o link --progress 2>progress
check '-o keeps a link and a mode' \
	same "$(stat -c %a private) $(cat private)" '600 colons'
check '--progress shows progress' has '\(100%\)' progress
script -qec "imc-rdma get $HERE $stag -o copy" /dev/null >progress </dev/null
check 'a terminal shows progress without --progress' has '\(100%\)' progress

sampled() {
	local before=$EPOCHREALTIME

	gets <(printf freshfreshfresh) "$stag" --length 5 -I 50 --count 3 2>samples &&
		awk -v last="$before" -v after="$EPOCHREALTIME" '
			$2 == NR ":" && $6 > last && $6 < after { good++ }
			{ last = $6 }
			END { exit good != 3 }' samples || ! note <samples
}
LC_ALL=C check '-I repeats, with the time of each completion' sampled

for junk in x 'not a packet of ours' '\x11\x8c\xff\xff'; do
	printf %b "$junk" >/dev/udp/$HERE/4793
done
check 'malformed datagrams do no harm' gets data "$stag"
dump
check 'malformed datagrams are counted' same "$(figure malformed log)" 3
check 'SIGUSR1 dumps each entry, decoded and raw' \
	same "$(grep -c '^stag .* valid 1' log) $(grep -c '^  raw' log)" '5 5'

check "a STAG's wrong key is refused" rdma_exits 1 'no region has' get "$HERE" $((stag ^ 1))
check 'the server logs that STAG' has 'refused a READ' log
check 'an offset past the end is refused' \
	rdma_exits 1 'outside the region' get "$HERE" "$stag" --offset 5000004
check 'a region is read-only by default' \
	rdma_exits 1 'does not permit' put "$HERE" "$stag" a:1:2
check 'a full disk is named' rdma_exits 1 'No space' get "$HERE" "$stag" -o /dev/full
check 'a missing folder is named' rdma_exits 1 no/file get "$HERE" "$stag" -o no/file
check 'a missing input is named' rdma_exits 1 'read none' put "$HERE" "$stag" none
check 'an address where nothing listens is named' \
	rdma_exits 1 'nothing is listening' get 127.0.0.9 "$stag"
check 'an address that is taken is named' rdma_exits 1 'in use' serve data

while IFS='|' read -r status message arguments; do
	# shellcheck disable=SC2086 # a list of words
	check "refused: $arguments" rdma_exits "$status" "$message" $arguments
done <<'END'
1|cannot open none|serve none
1|too few|serve data:8:5000000
1|too few|serve data:0xfffffffffffffff8:16
1|could be torn; start the region at 8, .* --offset 3|serve data:11:65
1|empty|serve data:0:0
1|neither a file|serve .
2|1 to 4095 files|serve
2|no option '--offset'|serve --offset 1 data
2|not a command|fetch
2|no option '--fast'|get --fast
2|needs a value|get -o
2|PEER must|get 0.0.0.0 1
2|STAG must|get 127.0.0.1 0x100000000
2|0 to 63|get --dscp 64 127.0.0.1 1
2|takes a number|get --offset -1 127.0.0.1 1
2|multiple of 8|get --payload-size 100 127.0.0.1 1
2|needs -I|get --count 2 127.0.0.1 1
2|must differ|get --no-key --bind 127.0.0.1 127.0.0.1 1
END
check '--help lists the commands' has 'imc-rdma put' <(imc-rdma --help)
check '--version has a number' has '^imc-rdma [0-9]' <(imc-rdma --version)

truncate -s 4999999 data
check 'a file that loses a few bytes fails the READ' \
	rdma_exits 1 'could not be reached' get "$HERE" "$stag"
: >data
check 'a file that loses all its bytes fails the READ' \
	rdma_exits 1 'could not be reached' get "$HERE" "$stag"
check 'the server lives on after a file has shrunk' gets a:1:2 "$(stag_of 3)"

printf 0123456789abcdefghij >data
serve --writable data:8:10
printf XY | imc-rdma put --offset 3 "$HERE" "$stag" -
check 'put writes standard input at an offset' \
	same "$(cat data)" 0123456789aXYdefghij
check 'a file that does not fit is refused' \
	rdma_exits 1 'too few for 7' put --offset 4 "$HERE" "$stag" a:1:2
check 'a file that does not fit changes nothing' same "$(cat data)" 0123456789aXYdefghij

# after_change COMMAND...: neither direction goes on with a file that has lost its name.
after_change() {
	echo old-old >changing
	serve --writable changing
	"$@"
	rdma_exits 1 'replaced' get "$HERE" "$stag" && rdma_exits 1 'replaced' put "$HERE" "$stag" a:1:2 &&
		same "$(grep -c 'changing has been replaced or removed' log)" 1
}
echo new-new >other
check 'a file that is replaced by rename fails both get and put' after_change mv other changing
check 'the new file is left alone' same "$(cat changing)" new-new
check 'a file that is removed fails both get and put' after_change rm changing
serve --writable data:8:10

# A served file must not take the number of a closed stream, and get its text.
stop_server TERM
timeout 5 imc-rdma serve --writable data >&- 2>error
check 'a closed standard output is named' has 'Bad file descriptor' error
: >table
imc-rdma serve --writable data >table 2>&- &
server=$!
eventually test -s table
imc-rdma get "$HERE" 0 >/dev/null 2>&1
check 'neither table nor log lands in a served file' \
	same "$(cat data)" 0123456789aXYdefghij

mkdir many && (cd many && seq 4095 | split -l 1 -a 3)
stop_server TERM
: >table
(ulimit -n 1024 && exec imc-rdma serve many/* >table) &
server=$!
eventually awk 'END { exit NR < 4095 }' table
check 'serve takes 4095 files with 1024 descriptors' gets <(echo 4095) "$(stag_of 4095)"

# Neither can be mapped.
online=/sys/devices/system/cpu/online
serve $online:0:2 /dev/urandom:0:64
check 'a sysfs file is served' gets <(head -c 2 $online) "$stag"
check 'words that never read the same twice are not served' \
	rdma_exits 1 'could not be reached' get "$HERE" "$(stag_of 2)"

truncate -s 16K counters
rdma-ticker counters &
ticker=$!
serve counters

# Each word is one byte 8 times. Pieces would split words if they counted from
# the odd offset.
never_torn() {
	imc-rdma get "$HERE" "$stag" -I 1 --count 100 --offset 3 --payload-size 64 \
		2>/dev/null >samples && split -b $((16384 - 3)) samples sample- &&
		tail -q -c +6 sample-* | od -An -w8 -tx8 | sort -u >values &&
		same "$(grep -vE '^( (..)\2{7}|\*)$' values | head)" '' &&
		(($(wc -l <values) > 3))
}
check 'a counter that changes all the time is never torn' never_torn
if filter input 'numgen random mod 100 < 2 drop'; then
	check 'a resend tears no counter' never_torn
else
	skip 'a resend tears no counter' 'the kernel has no nftables'
fi
kill $ticker
finish

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The manual's examples of work in the guest, in one boot: packages.sh MEGABYTES
# shellcheck disable=SC2016 # the guest expands these
. test/support/helpers.sh
. test/support/network.sh

move_to_near_host "$@" || { skip 'packages work in the guest' 'no network namespace' && finish; }
"${CROSS:-powerpc64le-linux-gnu-}gcc" -D_GNU_SOURCE -fopenmp test/tools/launcher/guest/openmp.c \
	-o "$work/openmp" || bail_out 'cannot compile'

# Reading from an exclusive share copies each byte into Linux's cache.
mkdir "$work"/{data,cached}
size=$(($1 * 1000000))
truncate -s $((size - 1)) "$work/cached/input"
printf x >>"$work/cached/input"
cat >"$work/data/read.py" <<'EOF'
size, block = 0, bytearray(1 << 20)
with open("../cached/input", "rb", buffering=0) as file:
    while count := file.readinto(block):
        size, last = size + count, block[count - 1]
print(size, chr(last), file=open("result", "w"))
EOF

"$telemark" --chips 2 --cores 1 --timeout 900 \
	--packages 'numactl prometheus-node-exporter python3-minimal util-linux' \
	--share "$work/data" --share-exclusive "$work/cached" \
	--file "$work/openmp" --forward 9100:9100 --cmd "cd $work/data"'
	mkdir /tmp/metrics
	imc metrics --output /tmp/metrics/imc.prom
	prometheus-node-exporter --collector.disable-defaults --collector.textfile \
		--collector.textfile.directory=/tmp/metrics 2>/dev/null &
	OMP_PROC_BIND=spread numactl --interleave=all openmp
	modprobe dummy && grep -c ^dummy /proc/modules
	perf record -q -e cpu-clock -o perf.data workload split 30000000 >/dev/null
	imc stat --json -- python3 read.py >stat.json
	python3 -v -c "import argparse" 2>imports
	echo modes $(stat -Lc %a / /etc /etc/passwd /root /usr/bin/env /var/tmp /var/lock)
	python3 -c "import os, socket; os.setuid(65534); print(socket.gethostbyname(\"localhost\"))"
	su nobody -c "id -un"
	su - root -c "command -v perf"
	echo ready
	until [ -e scraped ]; do sleep 0.2; done' >"$work/out" 2>"$work/err" &
launcher=$!

is_ready_or_ended() {
	grep -q ready "$work/out" || is_gone "$launcher"
}

# Python's start writes about 20 MB more, and an idle Linux less than 2 MB a second.
counted_the_copies() {
	jq -e --argjson size "$size" '([.chips[].memory_written_bytes.value] | add) as $sum |
		$sum > 0.9 * $size and $sum < 1.1 * $size + 25e6 + 2e6 * .seconds' "$work/data/stat.json" >/dev/null ||
		! jq -c '.chips[].memory_written_bytes' "$work/data/stat.json" | note
}

eventually is_ready_or_ended
curl -sS --noproxy '*' --retry 5 --retry-all-errors -o "$work/scrape" http://127.0.0.1:9100/metrics
touch "$work/data/scraped"
wait $launcher
check 'the run with packages ends well' same "$? $(<"$work/err")" '0 '
check 'an OpenMP program runs under numactl on two chips' has '^threads on nodes 0 and 1$' "$work/out"
check 'modprobe loads a module beside packages' has '^1$' "$work/out"
check "Python finds its library's bytecode" has 'argparse.*\.pyc matches' "$work/data/imports"
check 'Python compiles nothing of its library' lacks 'code object from .*\.py$' "$work/data/imports"
check 'the root has the usual modes' has '^modes 755 755 644 700 755 1777 1777$' "$work/out"
check 'an ordinary user can look up localhost' has '^127\.0\.0\.1$' "$work/out"
check "util-linux's su makes one" has '^nobody$' "$work/out"
check 'a login shell finds the guarded perf' has '^/usr/local/bin/perf$' "$work/out"
check "Python reads $1 MB from a share, and its result reaches the host" \
	same "$(<"$work/data/result")" "$size x"
check "imc stat counts the copies that Python's reads make, and little else" counted_the_copies
check "node_exporter in the guest is scraped through a forwarded port" \
	has '^imc_.*chip="1"' "$work/scrape"

perf --buildid-dir "$work/data/.debug" report -i "$work/data/perf.data" --stdio >"$work/report" 2>&1
check "the guest's perf.data opens on the host, with the kernel's symbols" \
	has '\[k\] [a-z_]{4}' "$work/report"
check "the guest's perf.data opens on the host, with the program's symbols" \
	has '\[\.\] three_quarters' "$work/report"
finish

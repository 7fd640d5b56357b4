#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# imc record gives true profiles: record.sh MACHINE RUNS. The host's perf reads them.
# shellcheck disable=SC2016 # the guest expands these
. test/support/helpers.sh

(($2 > 0)) || bail_out 'RUNS must be at least 1'

mkdir "$work/data"
phases=$build/test/tools/imc/phases
capture "$telemark" --machine "$1" --timeout 900 --file "$phases" --file "$phases-no-id" \
	--share "$work/data:/mnt" --cmd "runs=$2"'
	# A busy host can stall the CPU that should read a ring. imc then says so, and gets another try.
	profile() {
		for try in 1 2 3; do
			"$@" 2>said
			result=$?
			grep -q "too late" said || break
		done
		cat said >&2
		return $result
	}
	for run in $(seq $runs); do
		for threads in 1 4; do profile imc record -o $threads-$run phases $threads; done
	done
	cp /bin/phases other
	profile imc record -o children taskset 1 sh -c "phases 1 8 & ./other 1 8; wait; exit 7"
	echo "status $?"
	profile imc record -o moving phases 1 2 moving
	profile imc record -o busy sh -c "taskset 1 phases 1 4 & taskset 2 phases 1 4; wait"
	profile taskset 2 imc record -o alone-0 taskset 1 phases 1 4
	profile taskset 1 imc record -o alone-1 taskset 2 phases 1 4
	imc record -o children absent
	echo "status $?"
	imc record -o ls dd if=/dev/zero of=/dev/null count=2000 && perf report -i ls --stdio | grep -c "\[k\] [a-z]"
	PERF_UNGUARDED=1 perf record -q -c 1 -e trace_imc/trace_cycles/ -o /tmp/wrapped phases 1 2

	# Two builds at one path, the second with no build id.
	cp /bin/workload job
	imc record -o /mnt/rebuilt sh -c "./job split 3000000; for i in \$(seq 20); do ls -l /mnt; done
		cp /bin/phases-no-id job; ./job 1 8" >/dev/null
	cp /bin/phases job
	perf report -i /mnt/rebuilt --stdio --sort symbol 2>/dev/null | sed "s/^/rebuilt /"

	mkdir /small && mount -t tmpfs -o size=64k tmpfs /small
	imc record -o /small/full sh -c "workload loop 400000000000; true"
	echo "full: $? $(pidof workload) $(ls -A /small)."
	taskset 1 imc record -o killed sh -c "touch started; exec workload loop 400000000000" &
	until [ -e started ]; do sleep 0.1; done
	echo "rings: $(grep -c perf_event /proc/$!/maps)"
	kill -KILL $!
	while pidof workload >/dev/null; do sleep 0.1; done

	echo 0 >/sys/devices/system/cpu/cpu1/online
	imc record -o late sh -c "phases 1 4; echo 1 >/sys/devices/system/cpu/cpu1/online; taskset 2 phases 1 4"
	cp *-* /mnt 2>/dev/null
	cp children moving busy /mnt'
check 'the run with imc record ends well' same "$status" 0

# report FILE SORT: the samples in user space, as lines of percentage, count and key.
report() {
	mkdir -p "$work/root/bin" "$work/root/tmp"
	cp "$phases" "$work/root/bin" && cp "$phases" "$work/root/tmp/other"
	perf report -f -i "$work/data/$1" --symfs "$work/root" --stdio --quiet --show-nr-samples \
		--sort "$2" --dsos phases,other --percentage relative |
		awk 'NF { print $1 + 0, $2, ($3 == "[.]" ? $4 : $3) }'
}

# share_is EXPECTED FILE SORT KEY
share_is() {
	local found
	found=$(report "$2" "$3" | awk -v key="$4" '$3 == key { print $1 }')
	echo "# $4 has $found% in $2"
	awk -v found="$found" -v expected="$1" 'BEGIN { exit (found - expected) ^ 2 > 1 }'
}

# sample_count_is EXPECTED FILE
sample_count_is() {
	local found
	found=$(report "$2" dso | awk '{ sum += $2 } END { print sum + 0 }')
	echo "# $2 has $found samples"
	((found > $1 * 95 / 100 && found < $1 * 105 / 100))
}

for ((run = 1; run <= $2; run++)); do
	for threads in 1 4; do
		check "the first phase of $threads threads has 75% within 1 point, in run $run" \
			share_is 75 "$threads-$run" symbol first
	done
done
check 'a process that moves between CPUs keeps its profile' share_is 75 moving symbol first
# Losing one CPU's samples could leave the shares as they are.
check 'that process gets the 64,000 samples of its half second, within 5%' sample_count_is 64000 moving
check 'two CPUs that run without a break give all their samples' sample_count_is 64000 busy
# imc's main thread has a ring read where it wakes, so it is kept off the CPU under test.
for cpu in 0 1; do
	check "a program alone on CPU $cpu gives all its samples" sample_count_is 32000 "alone-$cpu"
done
check 'two children on one CPU each get their own samples' share_is 50 children dso other
check "imc record passes on the command's status, and that of one that is not found" \
	same "$(grep status "$work/out" | xargs)" 'status 7 status 127'
check "the guest's perf finds the kernel's symbols" has '^[1-9]' "$work/out"
check 'the model says once that a ring wrapped unread' same "$(grep -c 'ring wrapped' "$work/err")" 1
check 'a CPU that was not traced is named' has 'CPU 1 came online' "$work/err"
check 'the share that it would have given is told' has '% of the samples were lost.* not traced' "$work/err"
check 'a full disk ends the command and its child, and leaves no file' has '^full: 1  \.$' "$work/out"
check 'each CPU has two rings, and only the one in use a third' has '^rings: 5$' "$work/out"
check 'a build with no id keeps its names after a rebuild' has '^rebuilt .*\[\.\] first' "$work/out"
check 'an earlier build at that path gets no names from a later one' \
	awk '/^rebuilt .*\[\.\] 0x/ { sum += $2 } END { exit !sum }' "$work/out"

on_host() {
	perf "$@" report -f -i "$work/data/rebuilt" --stdio --quiet --sort symbol 2>/dev/null
}
on_host >"$work/bare"
on_host --buildid-dir "$work/data/.debug" >"$work/named"
check "the host's perf reads a profile in a share" has '\[k\] 0x' "$work/bare"
check "it takes no names from the host's own files or kernel" lacks '\] [^0]' "$work/bare"
check "with the folder beside the profile, it names the guest's kernel" has '\[k\] [a-z]' "$work/named"
check "and the guest's modules" has '\[k\] .* \[9p' "$work/named"
check 'no other loss is told, unless a busy host made a thread late' \
	same "$(grep lost "$work/err" | grep -v 'too late$')" "$(grep -m 1 'lost.* not traced' "$work/err")"
check 'no CPU is called silent while all work' lacks 'gave none' "$work/err"

if (($2 > 1)); then
	capture "$telemark" --machine "$1" --file "$phases" --engine-options fail-scom=0:1:start:all:offline \
		--cmd 'imc record sh -c "taskset 1 phases 1 1; taskset 2 phases 1 1"'
	check 'a CPU whose trace cannot start is named' has 'samples were lost: CPU 1 ran' "$work/err"

	truncate -s 128M "$work/disk" && /sbin/mkfs.ext4 -q "$work/disk"
	capture "$telemark" --machine "$1" --timeout 900 --file "$phases" --disk "$work/disk" --cmd '
		mkdir /mnt; mount /dev/vda /mnt
		(until [ -e over ]; do sleep 1; done; sleep 1; fsfreeze --unfreeze /mnt) &
		taskset 1 imc record -o /mnt/data sh -c "fsfreeze --freeze /mnt; phases 1; phases 1; touch over"'
	check 'a file that stalls until the end costs a share that is told' \
		has '(about|up to) [5-7].% of the samples were lost, because .*written too slowly' "$work/err"
fi
finish

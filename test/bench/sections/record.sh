# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash disable=SC2154,SC2016 # run defines work and die; the guest expands its own
#
# What imc record takes for a command of one thread that is not pinned, on a large and a small machine.

cat >"$work/watch-imc" <<'EOF'
wakes() {
	awk '/^voluntary_ctxt/ { sum += $2 } END { print sum }' /proc/$!/task/*/status
	cut -d ' ' -f 1 /proc/uptime
}
imc record -o /dev/null workload loop 400000000000 &
until pidof workload >/dev/null; do sleep 0.5; done
echo $(wakes; sleep 3; wakes) | awk '{ print "wakes", ($3 - $1) / ($4 - $2) }'
awk '/perf_event/ { getline; all += $2; if ($2 > 256) used += $2 }
	END { print "rings", all; print "idle", all - used }' /proc/$!/smaps
kill $!
wait
EOF

measure() {
	"$BUILD/telemark" --kernel latest --cores "${1% *}" --timeout 600 --file "$work/watch-imc" \
		--cmd 'sh /bin/watch-imc' >"$work/figures" 2>"$work/log" ||
		die "imc record failed: $(tail "$work/log")"
	awk -v cpus="${1% *}" '$1 == "idle" { $2 /= cpus } 1' "$work/figures" | record "${1/ /-}"
}

interleave measure '8 CPUs' '2 CPUs'
table 'imc record of one busy thread' 8-CPUs 2-CPUs
row 'Wake-ups a second' wakes 1.5
row 'Pinned memory, KiB' rings
row 'Of that, KiB for every CPU' idle 1

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash disable=SC2154,SC2016 # run defines work and die; the guest expands its own
#
# What imc record takes for a command of one thread that is not pinned, on a large and a small machine.

# This is the command, so its parent is imc. It measures a second of its own work.
cat >"$work/watch-imc" <<'EOF'
wakes() {
	awk '/^voluntary_ctxt/ { sum += $2 } END { print sum }' /proc/$PPID/task/*/status
}
before=$(wakes)
read -r start _ </proc/uptime
workload loop 2000000000 >/dev/null
read -r end _ </proc/uptime
echo "$before $(wakes) $start $end" | awk '{ print "wakes", ($2 - $1) / ($4 - $3) }'
awk '/perf_event/ { getline; all += $2; if ($2 > 256) used += $2 }
	END { print "rings", all; print "idle", all - used }' /proc/$PPID/smaps
EOF

measure() {
	"$BUILD/telemark" --kernel latest --cores "${1% *}" --timeout 600 --file "$work/watch-imc" \
		--cmd 'imc record sh /bin/watch-imc' >"$work/figures" 2>"$work/log" ||
		die "imc record failed: $(tail "$work/log")"
	awk -v cpus="${1% *}" '$1 == "idle" { $2 /= cpus } 1' "$work/figures" | record "${1/ /-}"
}

interleave measure '8 CPUs' '2 CPUs'
table 'imc record of one busy thread' 8-CPUs 2-CPUs
row 'Wake-ups a second' wakes 1.5
row 'Pinned memory, KiB' rings
row 'Of that, KiB for every CPU' idle 1

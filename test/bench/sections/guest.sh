# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash disable=SC2154,SC2016 # run defines work and die; the guest expands its own
#
# The guest's devices beside skiboot's.

mkdir "$work"/{share,exclusive}
head -c 128M /dev/urandom | tee "$work/exclusive/input" >"$work/share/input"
truncate -s 128M "$work/disk"

# The guest times each job by its own clock. The network's job is a download by the host.
cat >"$work/timed-jobs" <<'EOF'
timed() {
	read -r start _ </proc/uptime
	sh -c "$2" || exit
	read -r end _ </proc/uptime
	echo "$1 $start $end" >&2
}
timed output 'dd if=/dev/zero bs=1000000 count=50 2>/dev/null'
timed share-read 'dd if=/mnt/input of=/dev/null bs=1M 2>/dev/null'
timed share-write 'dd if=/dev/zero of=/mnt/output bs=1M count=128 conv=fsync 2>/dev/null'
timed exclusive-read 'dd if=/exclusive/input of=/dev/null bs=1M 2>/dev/null'
timed exclusive-write 'dd if=/dev/zero of=/exclusive/output bs=1M count=128 conv=fsync 2>/dev/null'
timed disk-write 'dd if=/dev/zero of=/dev/vda bs=1M count=128 conv=fsync 2>/dev/null'
timed disk-read 'dd if=/dev/vda of=/dev/null bs=1M 2>/dev/null'
head -c 16000000 /dev/zero >/tmp/page
httpd -h /tmp
timed network 'touch /mnt/ready; until [ -e /mnt/done ]; do sleep 0.1; done'
EOF

run_jobs() {
	local bios=()
	[[ $1 == Telemark ]] || bios=(--bios skiboot)
	rm -f "$work"/share/{ready,done}
	unshare --map-root-user --net bash -ec '
		PATH=$PATH:/usr/sbin:/sbin && ip link set lo up
		"${@:2}" >/dev/null 2>"$1/times" &
		until [[ -e $1/share/ready ]]; do kill -0 $! && sleep 0.1 || exit; done
		curl -sSf --noproxy "*" -o /dev/null http://127.0.0.1:8000/page
		touch "$1/share/done"
		wait $!' - "$work" "$BUILD/telemark" "${bios[@]}" --share "$work/share:/mnt" \
		--share-exclusive "$work/exclusive:/exclusive" \
		--disk "$work/disk" --forward 8000:80 --file "$work/timed-jobs" --cmd '. /bin/timed-jobs' ||
		die "the guest's jobs failed: $(tail "$work/times")"
	awk '{ print $1, $3 - $2 }' "$work/times" | record "$1"
}

interleave run_jobs Telemark skiboot
table 'Devices: seconds' Telemark skiboot
row 'Share: read 128 MiB' share-read 1
row 'Share: write 128 MiB' share-write 1
row 'Exclusive share: read 128 MiB' exclusive-read 1
row 'Exclusive share: write 128 MiB' exclusive-write 1
row 'Disk: read 128 MiB' disk-read 1
row 'Disk: write 128 MiB' disk-write 1
row 'Network: send 16 MB' network 1

printf '%s\n' 'output 30' 'share-read 1.28' 'share-write 6.4' | record limit
table 'Fixed limits: seconds' Telemark limit
row 'Standard output: 50 MB' output 1
row 'Share: read at 100 MiB/s' share-read 1
row 'Share: write at 20 MiB/s' share-write 1

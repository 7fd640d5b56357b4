#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# A disk, a share and the network keep their data across CPU hotplug and kexec, on two chips:
# devices.sh [FLAG...]
# shellcheck disable=SC2016 # the guest expands these
. test/support/helpers.sh
. test/support/network.sh

move_to_near_host "$@" || { skip 'devices keep their data' 'no network namespace' && finish; }
if [[ $1 == --bios=skiboot-telemark ]]; then
	. test/boot/skiboot/port.sh
	set -- --bios "$port" "${@:2}"
fi

share="$work/a share, with: 'marks'"
mkdir "$share" "$work/fixed"
head -c 4M /dev/urandom >"$work/fixed/data"
cp "$work/fixed/data" "$work/disk"
truncate -s 16M "$work/disk"
echo secret >"$work/outside"
ln -s "$work/outside" "$share/link"

# Each round copies the disk to one share and the other share to the disk, and serves that share.
cat >"$work/round" <<'EOF'
#!/bin/sh
set -e
echo 3 >/proc/sys/vm/drop_caches
dd if=/dev/vda of=/mnt/from-disk-$1 bs=1M count=4 2>/dev/null
dd if=/fixed/data of=/dev/vda bs=1M seek=$((4 * $1)) 2>/dev/null
httpd -f -p 80 -h /fixed &
echo "serving $1"
until [ -e /mnt/fetched-$1 ]; do sleep 0.2; done
if [ $1 = 1 ]; then nc -w 2 10.0.2.2 8000 </dev/null 2>/dev/null && echo reached the host; fi
kill $!
! dmesg | grep -E "WARNING|Oops|EEH: Frozen"
EOF

"$telemark" --chips 2 --cores 1 --kexec --timeout 900 --file "$work/round" --disk "$work/disk" \
	--share "$share:/mnt" --share-ro "$work/fixed:/fixed" \
	--forward 8000:80 --forward 4793:4793/udp "$@" --cmd '
	cat /mnt/link /mnt/../outside 2>/dev/null
	touch /fixed/new 2>/dev/null
	for i in /proc/irq/*/smp_affinity_list; do echo 1 >$i; done 2>/dev/null
	round 1 &
	for state in 0 1 0 1; do echo $state >/sys/devices/system/cpu/cpu1/online; done
	wait $! || exit
	imc-rdma serve --timeout 300000 --bind 10.0.2.15 /fixed/data >/mnt/stag &
	round 2 && kexec-then "round 3"' >"$work/out" 2>"$work/err" &
launcher=$!

serves_or_ended() {
	grep -q "serving $1" "$work/out" || is_gone "$launcher"
}

over_tcp() {
	curl -sS --noproxy '*' --retry 20 --retry-all-errors --retry-delay 1 -o "$work/got" \
		http://127.0.0.1:8000/data && cmp "$work/got" "$work/fixed/data"
}

over_udp() {
	eventually test -s "$share/stag"
	"$build/imc-rdma" get --timeout 300000 127.0.0.1 0x101 -o "$work/got" &&
		cmp "$work/got" "$work/fixed/data"
}

moments=('during hotplug' 'after hotplug' 'after kexec')
for round in 1 2 3; do
	eventually serves_or_ended $round
	is_gone $launcher && break
	check "a forwarded TCP port carries the data ${moments[round - 1]}" over_tcp
	((round != 2)) || check 'a forwarded UDP port carries the data' over_udp
	touch "$share/fetched-$round"
done
wait $launcher
check 'the run with devices ends well' \
	same "$? $(grep -v '^telemark: \(using\|the kernel\|there will be no IMC\|made a new secret\)' "$work/err")" '0 '
check 'the guest reaches nothing outside its shares and ports, and Linux warns of nothing' \
	same "$(xargs <"$work/out")" 'serving 1 serving 2 serving 3'
check 'a read-only share stays as it was' same "$(ls "$work/fixed")" data
for round in 1 2 3; do
	check "the disk is read and the share written ${moments[round - 1]}" \
		cmp "$share/from-disk-$round" "$work/fixed/data"
	check "the share is read and the disk written ${moments[round - 1]}" \
		cmp -n 4M -i $((4 * round))M:0 "$work/disk" "$work/fixed/data"
done
finish

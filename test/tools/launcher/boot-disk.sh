#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# --boot-disk, with small systems of BusyBox: boot-disk.sh [FLAG...]. package/services.sh has Debian.
set -u
. test/support/helpers.sh
. test/tools/launcher/images.sh

telemark=("$telemark" --cores 1 --timeout 900 "$@")
busybox=$(external/setup/fetch packages busybox-static)/bin/busybox || bail_out 'no BusyBox'

# make_system NAME SCRIPT: the file system $work/NAME, whose init runs the script.
make_system() {
	local tree=$work/$1.tree
	mkdir -p "$tree"/{bin,sbin,dev,proc,run,etc,mnt}
	cp "$busybox" "$tree/bin"
	ln -s /bin/busybox "$tree/bin/sh"
	ln -s /etc/start "$tree/sbin/init"
	printf '#!/bin/sh\necho "this is %s: $*"\n%s\n' "$1" "$2" >"$tree/etc/start"
	chmod +x "$tree/etc/start"
	make_ext4 "$work/$1" "$tree" 16M -L "$1"
}

boot() {
	capture "${telemark[@]}" --boot-disk "$work/$1" "${@:2}"
}

# stop_when TEXT IMAGE [FLAG...]: send a signal once the console has shown the text.
stop_when() {
	: >"$work/out"
	"${telemark[@]}" --boot-disk "$work/$2" "${@:3}" >"$work/out" 2>"$work/err" </dev/null &
	eventually grep -q "$1" "$work/out"
	kill $!
	wait $!
	status=$?
}

file_in() {
	/sbin/debugfs -R "cat $2" "$work/$1" 2>/dev/null
}

report='grep " / " /proc/mounts; poweroff -f'
make_system first "$report"
make_system second "$report"
make_partitioned "$work/both" "$work/first" "$work/second"

sum=$(cksum <"$work/both")
boot both --append 'root=PARTUUID=01234567-89ab-cdef-0123-000000000003 ro single -- "a  b"'
check 'a power-off is status 0' same "$status: $(<"$work/err")" '0: '
check 'root= chooses the partition, and init gets its arguments' has '^this is second: single a  b$' "$work/out"
check 'ro is honoured' has '^/dev/vda3 / ext4 ro' "$work/out"
check 'the launcher writes nothing to the image' same "$(cksum <"$work/both")" "$sum"
boot both --append root=PARTLABEL=part2
check 'a root is writable by default' has '^/dev/vda2 / ext4 rw' "$work/out"

cp "$work/second" "$work/dirty"
/sbin/debugfs -w -R 'feature needs_recovery' "$work/dirty" &>/dev/null
make_partitioned "$work/both" "$work/first" "$work/dirty"
sum=$(cksum <"$work/both")
boot both
check 'two systems need root=' ended 125 'several partitions have a system: /dev/vda2 /dev/vda3'
check 'looking for them replays no journal' same "$(cksum <"$work/both")" "$sum"
boot both --append root=LABEL=third
check 'a missing root is named' ended 125 'no disk or partition matches root=LABEL=third'
boot both --append 'root=LABEL=first init=/none'
check 'so is a missing init' ended 125 '/dev/vda2 has no /none'
boot first --append rootfstype=none
check 'and a type that the kernel lacks' ended 125 '/dev/vda needs none, which this kernel lacks'
boot first --append rootflags=nonsense
check "a mount that fails has the kernel's reason" ended 125 "Unknown parameter 'nonsense'"
boot first --share "$work:/nowhere"
check 'a share makes no folder on the disk' ended 125 'has no folder /nowhere'

cp /bin/true "$work/first.tree/bin/foreign"
make_ext4 "$work/first" "$work/first.tree" 16M
boot first --append init=/bin/foreign
check 'an init that cannot run is named' ended 125 "cannot start the disk's /bin/foreign"
check 'and leaves the disk clean' is_clean "$work/first"
make_system brief ''
boot brief
check 'an init that exits is a panic' ended 125 'Attempted to kill init'

mkdir "$work/share"
truncate -s 1M "$work/data"
printf '#!/bin/sh\necho my file runs\n' >"$work/mine"
"${telemark[@]}" --boot-disk "$work/second" --append init=/bin/sh --share "$work/share:/mnt" \
	--disk "$work/data" --file "$work/mine" --net >"$work/out" 2>"$work/err" <<'END'
echo shared >/mnt/file; echo raw >/dev/vdb; sh /run/telemark/bin/mine; ip address
ip link add made type dummy && echo "the kernel loads" modules
sync; poweroff -f
END
check "a script's input reaches the console" same "$?: $(<"$work/share/file")" '0: shared'
check 'other disks follow the boot disk' same "$(head -c 3 "$work/data")" raw
check 'the files of --file are there' has 'my file runs' "$work/out"
check 'the network is up' has 'inet 10.0.2.15' "$work/out"
check 'the kernel can load its modules' has 'the kernel loads modules' "$work/out"

make_system stubborn 'mount -t ext4 /dev/vdb /mnt; echo more words >/mnt/file; umount /proc
exec 3>/open 4>/dev/vdc; echo last words >&3; echo new >&4; echo cached >/run/share/file
echo running; while :; do sleep 1; done'
stop_when running stubborn --disk "$work/second" --disk "$work/data" \
	--share-exclusive "$work/share:/run/share"
check 'a signal ends a system that has no poweroff' same "$status" 143
check 'with no warning of a loss' lacks 'did not save' "$work/err"
check 'its file system is clean' is_clean "$work/stubborn"
check 'and has the last write' same "$(file_in stubborn /open)" 'last words'
check 'so is that of another disk' is_clean "$work/second"
check 'no write to a disk or a share is lost' \
	same "$(file_in second /file), $(head -c 3 "$work/data"), $(<"$work/share/file")" \
	'more words, new, cached'

make_system slow 'echo running; while :; do sleep 1 & wait; done'
printf '#!/bin/sh\nkill -9 -1; sleep 12; echo done >/late; busybox poweroff -f\n' |
	install /dev/stdin "$work/slow.tree/sbin/poweroff"
make_ext4 "$work/slow" "$work/slow.tree" 16M
stop_when running slow
check 'a system may kill every process, and then take its time' \
	same "$status: $(file_in slow /late)" '143: done'

tree=$work/first.tree
ln -sf /bin/busybox "$tree/sbin/init"
ln -s /bin/busybox "$tree/sbin/poweroff"
cat >"$tree/etc/inittab" <<'END'
::once:/bin/sh -c 'if [ -e /booted ]; then echo second boot; else touch /booted; reboot; fi'
::shutdown:/bin/sh -c 'echo shut down >>/log; mount -o remount,ro /'
END
make_ext4 "$work/first" "$tree" 16M
stop_when 'second boot' first
check "BusyBox's init shuts down for a reboot, and for a signal" \
	same "$status: $(file_in first /log | xargs)" '143: shut down shut down'
finish

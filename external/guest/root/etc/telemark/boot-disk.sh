# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=dash
# shellcheck disable=SC2154,SC2034 # variables that are shared with set-up
#
# The part of set-up for --boot-disk. It does what a distribution's initramfs would, and writes
# nothing to the disk, though the kernel replays the root's journal.

system=/run/system

# bytes_at DEVICE OFFSET COUNT: in hexadecimal.
bytes_at() {
	xxd -p -s "$2" -l "$3" "$1" 2>/dev/null
}

# Trying each type in turn would load each one's modules, which takes seconds.
type_of() {
	for mark in ext4:1080:53ef xfs:0:58465342 btrfs:65600:5f42485266535f4d squashfs:0:68737173 \
		erofs:1024:e2e1f5e0 f2fs:1024:1020f5f2; do
		magic=${mark##*:} offset=${mark#*:}
		[ "$(bytes_at "$1" "${offset%:*}" $((${#magic} / 2)))" = "$magic" ] || continue
		echo "${mark%%:*}"
		return
	done
}

# As Linux spells it, for a GPT or an MBR.
partuuid_of() {
	disk=${1%%[0-9]*}
	number=${1#"$disk"}
	if [ "$(bytes_at "$disk" 512 8)" = 4546492050415254 ]; then
		table=$(($(od -An -tu8 -j 584 -N 8 "$disk") * 512))
		entry=$((table + (number - 1) * $(od -An -tu4 -j 596 -N 4 "$disk")))
		bytes_at "$disk" $((entry + 16)) 16 |
			sed -E 's/(..)(..)(..)(..)(..)(..)(..)(..)(....)/\4\3\2\1-\6\5-\8\7-\9-/'
	else
		printf '%s-%02x\n' "$(od -An -tx4 -j 440 -N 4 "$disk" | tr -d ' ')" "$number"
	fi
}

# Print the device that root= names, if there is one.
device_named() {
	case $1 in
	UUID=* | LABEL=*) findfs "$1" 2>/dev/null ;;
	PARTUUID=* | PARTLABEL=*)
		for each in /dev/vd[a-z][0-9]*; do
			[ -b "$each" ] || continue
			case $1 in
			PARTUUID=*) partuuid_of "$each" | grep -qixF -- "${1#*=}" ;;
			*) grep -qxF "PARTNAME=${1#*=}" "/sys/class/block/${each#/dev/}/uevent" ;;
			esac && echo "$each" && return
		done
		;;
	*) [ ! -b "$1" ] || echo "$1" ;;
	esac
}

# in_system PATH: print where it is until the root changes. Fails if it does not exist.
in_system() {
	resolved=$(telemark-session disk resolve $system "$1") && echo "$system$resolved"
}

# Print the first of $inits that the mounted system has.
find_init() {
	for each in $inits; do
		[ -f "$(in_system "$each")" ] && echo "$each" && return
	done
}

# Even a read-only mount replays a journal, which would write to a partition that is not chosen.
mount_without_replay() {
	case $type in
	ext[34] | xfs | f2fs) flag=norecovery ;;
	btrfs) flag=rescue=nologreplay ;;
	*) return 1 ;;
	esac
	mount -t "$type" -o "ro,$flag$root_flags" "$1" $system 2>/dev/null
}

# mount_system DEVICE [peek]: read-only. If that fails, it prints why.
mount_system() {
	type=${root_type:-$(type_of "$1")}
	[ "${2:-}" ] && mount_without_replay "$1" && return
	logged=$(dmesg | wc -l)
	if [ ! "$type" ]; then
		echo "$1 has no file system that is known here"
	elif error=$(mount -t "$type" -o "ro$root_flags" "$1" $system 2>&1); then
		return 0
	elif grep -qw -- "$type" /proc/filesystems; then
		words=$(dmesg | tail -n +$((logged + 1)) | tail -n 2 | sed 's/^\[[^]]*\] *//; s/^/. /' | tr -d '\n')
		printf '%s\n' "$1 cannot be mounted as $type (${error##*: }$words)"
	else
		echo "$1 needs $type, which this kernel lacks"
	fi
	return 1
}

# Set $device to the only file system among the arguments that has an init, and mount that.
choose_root() {
	found='' reasons='' peek=peek
	[ $# != 1 ] || peek=
	for device; do
		[ -b "$device" ] || continue
		if reason=$(mount_system "$device" "$peek"); then
			reason="$device has no ${inits%% *}"
			[ ! "$(find_init)" ] || found="$found $device"
			[ "$peek" ] || [ ! "$found" ] || return 0
			umount $system
		fi
		reasons="$reasons; $reason"
	done
	device=${found# }
	case $device in
	'') refuse "found no system to boot:${reasons#;}. --append takes root=, rootfstype=," \
		'rootflags= and init=' ;;
	*' '*) refuse "several partitions have a system:$found; choose with --append root=DEVICE" ;;
	esac
	reason=$(mount_system "$device") || refuse "$reason"
}

# The system finds our programs in /run/telemark, and its modprobe is told to call ours.
furnish_system() {
	! folder=$(in_system /dev) || try 'mount /dev' mount -t devtmpfs -o mode=755 udev "$folder"
	! folder=$(in_system /proc) || try 'mount /proc' mount -t proc proc "$folder"
	! folder=$(in_system /sys) || try 'mount /sys' mount -t sysfs sysfs "$folder"
	folder=$(in_system /run) || return 0
	try 'mount /run' mount -t tmpfs -o mode=755,nosuid,nodev tmpfs "$folder"
	mkdir "$folder/telemark" "$folder/modprobe.d"
	try "mount $own" mount --bind / "$folder/telemark"
	ln -s "$own/etc/telemark/modprobe.conf" "$folder/modprobe.d/telemark.conf"
	be_patient_with_console "$folder"
}

# be_patient_with_console RUN: on a busy host, udev can miss systemd's limit of 90 seconds, and no
# login prompt would come. The folder systemd/system would make any system pass for systemd's.
be_patient_with_console() {
	folder=$1/systemd/system.control/dev-hvc0.device.d
	mkdir -p "$folder"
	printf '[Unit]\nJobRunningTimeoutSec=infinity\n' >"$folder/telemark.conf"
}

# boot_disk WORD...: the words are those of --append.
boot_disk() {
	root='' root_type='' root_flags='' root_mode=rw
	inits='/sbin/init /etc/init /bin/init'
	for word; do
		case $word in
		root=*) root=${word#*=} ;;
		rootfstype=*) root_type=${word#*=} ;;
		rootflags=*) root_flags=,${word#*=} ;;
		init=*) inits=${word#*=} ;;
		ro | rw) root_mode=$word ;;
		esac
	done

	telemark-session disk attend || refuse 'the guest cannot start its attendant'
	refuse() {
		exec telemark-session disk refuse "$*"
	}
	# A share's folder must exist, unless making it leaves the disk alone.
	make_mount_point() {
		case $1 in
		/run/*) ! in_system /run >/dev/null || mkdir -p "$system$1" ;;
		esac
		mount_point=$(in_system "$1") ||
			refuse "the boot disk has no folder $1 for a share; give the share a path" \
				'that exists there, or one in /run, as in --share DIR:/run/host'
	}

	# If it fails, it has told the host why, and only the first refusal counts.
	telemark-session disk own-modules || refuse 'the guest cannot load a module'
	mkdir $system
	if [ "$root" ]; then
		device=$(device_named "$root")
		[ "$device" ] || refuse "no disk or partition matches root=$root; there are" /dev/vd*
		choose_root "$device"
	elif [ "$(echo /dev/vda*)" = /dev/vda ]; then
		choose_root /dev/vda
	else
		choose_root /dev/vda?*
	fi
	init=$(find_init)
	furnish_system
}

# start_init ARGUMENT...
start_init() {
	if [ "$root_mode" = rw ] && [ "$(blockdev --getro "$device")" = 0 ]; then
		# Squashfs and its like stay read-only.
		try "write to $device" mount -o "remount,rw$root_flags" $system
	fi
	# shellcheck source=/dev/null
	[ ! -e /etc/telemark/terminal ] || . /etc/telemark/terminal
	exec env -u USER -u LOGNAME -u PATH -u PWD -u SHLVL HOME=/ \
		/bin/telemark-session disk start $system "$init" "$@"
}

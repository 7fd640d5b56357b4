#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The services of telemark-tools, on a Debian that boots from a qcow2 image: services.sh [FLAG...]
set -u
. test/support/helpers.sh
. test/tools/launcher/images.sh

mkdir "$work/test"
cp test/tools/package/guest/* external/selftest/tap.sh "$work/test"
cp "$build"/telemark-tools_*_ppc64el.deb "$work/test/tools.deb"

# Like version 0.1.0.
dpkg-deb --raw-extract "$work/test/tools.deb" "$work/old"
rm "$work"/old/DEBIAN/{pre,post}*
dpkg-deb --root-owner-group -Znone --build "$work/old" "$work/test/without-scripts.deb" >/dev/null

# What the packages' own scripts would do, and the unit of the test.
configure() (
	cd "$1" || exit
	mkdir -p var/lib/dpkg/{info,updates} etc/systemd/system/multi-user.target.wants
	touch var/lib/dpkg/status
	echo 0123456789abcdef0123456789abcdef >etc/machine-id
	# A busy host must not fail a start. The short wait for devices stands for a very busy one.
	printf '%s\n' '[Manager]' DefaultTimeoutStartSec=infinity DefaultDeviceTimeoutSec=1ms \
		DefaultStartLimitIntervalSec=0 >etc/systemd/system.conf
	printf '[Unit]\nAfter=multi-user.target\n[Service]\nExecStart=/run/test/each-boot\n' \
		>etc/systemd/system/test.service
	ln -s ../test.service etc/systemd/system/multi-user.target.wants
)

debian=$(external/setup/fetch packages systemd systemd-sysv udev kmod dbus mount dpkg util-linux \
	diffutils findutils grep sed init-system-helpers perl-base) || bail_out 'no packages'
cp -a "$debian" "$work/tree"
configure "$work/tree"
make_ext4 "$work/system" "$work/tree" 512M
make_partitioned "$work/raw" "$work/system"
qemu-img convert -O qcow2 "$work/raw" "$work/debian.qcow2" || bail_out 'no image'

capture "$telemark" --timeout 3000 --boot-disk "$work/debian.qcow2" --share "$work/test:/run/test" "$@"
check 'Debian boots, reboots and powers off' same "$status: $(<"$work/err")" '0: '
check 'its console is the output' has 'Welcome to .*Debian' "$work/out"

while read -r line; do
	case $line in
	'ok '*) tap_result ok "${line#* - }" ;;
	'not ok '*) tap_result 'not ok' "${line#* - }" ;;
	*) note <<<"$line" ;;
	esac
done <"$work/test/results"
check 'the life cycle ran to its end' has '^1\.\.' "$work/test/results"

facts=$work/test/second-boot
check 'enabled services start at the boot' has '^services: active active$' "$facts"
check 'and count the cores' has '^counts: cores$' "$facts"
check "Debian's modprobe loads a module of our kernel, with parameters" has '^loaded: .*dummy2$' "$facts"
check 'and removes it' has '^removed: /sys/class/net/lo$' "$facts"
check 'a slow udev does not cost the login prompt' has '^getty: active$' "$facts"
check 'no unit has failed' has '^failed units: $' "$facts"

printf '#!/bin/sh\necho unsaved >/var/lib/last-words\ntouch /run/test/ready\n' >"$work/test/each-boot"
"$telemark" --timeout 3000 --boot-disk "$work/debian.qcow2" --share "$work/test:/run/test" "$@" \
	>"$work/out" 2>"$work/err" </dev/null &
eventually test -e "$work/test/ready"
kill $!
wait $!
check 'a signal ends the run' same $? 143
check 'after systemd has powered off' has 'Reached target .*Power Off' "$work/out"

qemu-img convert -O raw "$work/debian.qcow2" "$work/raw"
dd if="$work/raw" of="$work/system" bs=1M skip=2 count=512 conv=sparse status=none
check 'the file system is clean' is_clean "$work/system"
check 'and has the last write' \
	same "$(/sbin/debugfs -R 'cat /var/lib/last-words' "$work/system" 2>/dev/null)" unsaved
finish

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The life of telemark-tools under systemd, from installing to purging. Its packages are beside it.
set -u
cd "${0%/*}" || exit
# shellcheck source=external/selftest/tap.sh
. ./tap.sh

units=(imc-serve imc-exporter imc-metrics)
textfile=/var/lib/prometheus/node-exporter/imc.prom
core_count='^imc_.*instructions.*core=.* [0-9]'

quietly() {
	"$@" >/tmp/out 2>&1 && return
	{ tail /tmp/out && journalctl -n 20 --no-pager; } | note
	return 1
}

states() {
	systemctl "$1" "${units[@]}" | xargs
}

# How many processes run the installed imc, and how many one that is gone.
processes() {
	readlink /proc/[0-9]*/exe >/tmp/programs
	echo "$(grep -cx /usr/bin/imc /tmp/programs) new, $(grep -c '^/usr/bin/imc (del' /tmp/programs) old"
}

process_of() {
	systemctl show --value -p MainPID "$1"
}

# fails_to_start UNIT SETTING REASON
fails_to_start() {
	local status=0
	echo "$2" >"/etc/default/$1"
	systemctl start "$1" 2>/dev/null || status=$?
	systemctl stop "$1"
	rm "/etc/default/$1"
	journalctl --sync
	journalctl --identifier imc >/tmp/out
	same "$status" 1 && has "$3" /tmp/out
}

# scrape PORT [TOKEN]: into /tmp/out.
scrape() {
	{
		printf 'GET /metrics HTTP/1.0\r\nAuthorization: Bearer %s\r\n\r\n' "${2:-}" >&3
		cat <&3 >/tmp/out
	} 3<>"/dev/tcp/127.0.0.1/$1"
}

scrape_has() {
	scrape 9793 "$(</etc/telemark/token)" && grep -q "$1" /tmp/out
}

collector_gets_cores() {
	/usr/bin/imc metrics --remote "$@" >/tmp/out 2>&1 && grep -q "$core_count" /tmp/out
}

all_count_cores() {
	collector_gets_cores 127.0.0.2 && scrape_has "$core_count" && grep -qs "$core_count" "$textfile"
}

# Protocol 15 is that of the kernel's device events, and group 1 gets them.
listens_for_hotplug() {
	local process
	process=$(process_of "$1")
	has "^\S+ +15 +$process +00000001 " "/proc/$process/net/netlink"
}

# This is the level of Debian's kernels.
echo 3 >/proc/sys/kernel/perf_event_paranoid
mkdir -p /etc/default

check 'the package installs' quietly dpkg -i tools.deb
check 'no service is enabled or started' \
	same "$(states is-enabled), $(processes)" 'disabled disabled disabled, 0 new, 0 old'

check 'an address that cannot be bound fails the start of imc-serve' \
	fails_to_start imc-serve BIND=192.0.2.7 '192.0.2.7'
check 'and that of imc-exporter' fails_to_start imc-exporter LISTEN=192.0.2.8:9793 '192.0.2.8'
check 'a missing folder fails the start of imc-metrics' \
	fails_to_start imc-metrics OUTPUT=/var/none/imc.prom /var/none
check 'so does OUTPUT=/dev/null' fails_to_start imc-metrics OUTPUT=/dev/null 'not a regular file'
# The unit has a /dev of its own, which would hide a removal.
mknod /var/null c 1 3
fails_to_start imc-metrics OUTPUT=/var/null /var/null
check 'a device that OUTPUT names stays' test -c /dev/null -a -c /var/null

install -d -o nobody ${textfile%/*}
printf 'BIND=127.0.0.2\nDSCP=56\n' >/etc/default/imc-serve
echo INTERVAL_MS=1000 >/etc/default/imc-metrics
for unit in "${units[@]}"; do
	mkdir "/etc/systemd/system/$unit.service.d"
	printf '[Service]\nExecStartPre=/bin/grep -E -e "-0*[1-9a-f][0-9a-f]* : System RAM" /proc/iomem\n' \
		>"/etc/systemd/system/$unit.service.d/iomem.conf"
done
check 'all start, and see the addresses in /proc/iomem' quietly systemctl enable --now "${units[@]}"
rm -r /etc/systemd/system/imc-*.d
systemctl daemon-reload

check 'the key and the token are private' \
	same "$(stat -c '%U %a' /etc/telemark/{key,token} | xargs)" 'root 600 root 600'
check 'a collector, a scrape and the text file get the counts of the cores' eventually all_count_cores
check 'node_exporter may read the text file' same "$(stat -c %a $textfile)" 644
scrape 9793
check 'a scrape without the token is refused' has '^HTTP/1.. 401' /tmp/out
for unit in "${units[@]}"; do
	check "$unit listens for hotplug" listens_for_hotplug "$unit"
done

check 'they lend the cores to imc record' \
	quietly /usr/bin/imc record -o /tmp/perf.data -- sha256sum /usr/bin/imc
check 'and take them back' eventually all_count_cores

systemctl kill -s KILL imc-metrics
check 'a killed imc-metrics leaves no text file' eventually test ! -e $textfile
systemctl restart imc-metrics

secrets=$(cat /etc/telemark/{key,token})
quietly dpkg -i tools.deb
# imc-metrics is two processes.
check 'an upgrade restarts the services' \
	same "$(states is-active), $(processes)" 'active active active, 4 new, 0 old'
check 'and keeps the key and the token' same "$(cat /etc/telemark/{key,token})" "$secrets"

echo "OPTIONS='--remote 127.0.0.2'" >/etc/default/imc-exporter
systemctl restart imc-exporter
check 'imc-exporter can be a collector' eventually scrape_has '^imc_up{.*127.0.0.2.*} 1'
echo OPTIONS=--no-key >/etc/default/imc-serve
systemctl restart imc-serve
check 'imc-serve can do without a key' eventually collector_gets_cores 127.0.0.1 --no-key

quietly dpkg -r telemark-tools
check 'a removal stops the services' same "$(processes)" '0 new, 0 old'
check 'and keeps the key and the token' same "$(cat /etc/telemark/{key,token})" "$secrets"
quietly dpkg -P telemark-tools
check 'a purge leaves no link, key, token or text file' same \
	"$(find /etc/systemd /etc/telemark /var/lib -name 'imc[-.]*' -o -name 'telemark*' 2>/dev/null)" ''

rm /etc/default/imc-*
quietly dpkg -i without-scripts.deb
systemctl daemon-reload
systemctl start imc-serve
quietly dpkg -i tools.deb
check 'an upgrade from a package without scripts restarts what ran, and starts nothing else' \
	same "$(states is-active), $(processes)" 'active inactive inactive, 1 new, 0 old'
finish

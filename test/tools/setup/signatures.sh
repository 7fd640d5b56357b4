#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Set-up refuses an unsigned mirror that the machine's apt would accept. apt is
# real, but has private settings and state, and only downloads. The mirror is a folder.
. test/support/helpers.sh

if ! unshare -rn true 2>/dev/null; then
	skip 'set-up takes only signed packages' 'user namespaces are forbidden'
	finish
fi

mirror=$work/mirror
export APT_CONFIG=$work/apt.conf TELEMARK_CACHE=$work/cache TELEMARK_MIRROR=copy:$mirror
unset TELEMARK_SECURITY_MIRROR

# publish PACKAGE ARCHITECTURE
publish() {
	local lists=$mirror/dists/bookworm/main/binary-$2 control=$work/package/DEBIAN/control
	install -d -m 755 "${control%/*}" "$lists"
	printf '%s\n' "Package: $1" 'Version: 1' "Architecture: $2" 'Maintainer: none' \
		'Description: none' >"$control"
	dpkg-deb --build "$work/package" "$mirror/$1.deb" &>/dev/null
	printf '%s\n' "$(<"$control")" "Filename: $1.deb" "Size: $(stat -c %s "$mirror/$1.deb")" \
		"SHA256: $(sha256sum <"$mirror/$1.deb" | cut -d ' ' -f 1)" '' >>"$lists/Packages"
}

# configure SETTINGS SOURCE_FILE SOURCE
configure() {
	rm -rf "$work/apt"
	mkdir -p "$work"/apt/{etc/{sources.list,apt.conf,preferences}.d,lists/partial,archives/partial}
	touch "$work/apt/status"
	echo "$3" >"$work/apt/etc/$2"
	cat >"$APT_CONFIG" <<-EOF
		Dir::Etc "$work/apt/etc"; Dir::Cache "$work/apt"; Dir::Log "$work/apt";
		Dir::State "$work/apt"; Dir::State::status "$work/apt/status";
		APT::Get::Download-Only "true"; APT::Sandbox::User "root";
		$1
	EOF
}

host_package_arrived() {
	compgen -G "$work/apt/archives/*.deb" >/dev/null
}

only_plain_apt_takes_it() {
	configure "$@"
	unshare -rn sh -c 'apt-get update; apt-get install -y device-tree-compiler' 2>&1 | note >"$work/log"
	host_package_arrived || { cat "$work/log" && return 1; }
	# The unsigned lists stay, as on a machine in use.
	rm "$work"/apt/archives/*.deb
	PATH=$work/bin:$PATH capture unshare -rn external/setup/prepare-host "$work/log" '' dtc
	ended 1 'cannot be authenticated' && ! host_package_arrived
}

publish libjson-c-dev ppc64el
publish libevent-dev ppc64el
publish libmbedtls-dev ppc64el
publish device-tree-compiler "$(dpkg --print-architecture)"
mkdir "$work/bin"
ln -s /bin/true "$work/bin/dpkg-query"
lax='Acquire::AllowInsecureRepositories "true"; APT::Get::AllowUnauthenticated "true";'
suite="$TELEMARK_MIRROR bookworm main"

for settings in "$lax" "Binary::apt-get { $lax };"; do
	configure "$settings" sources.list ''
	capture unshare -rn "$build/setup/fetch" tool-libraries
	check "the cache takes no unsigned package, despite ${settings%% *}" \
		ended 1 "under Debian's signature"
done

check "the host gets no unsigned package that apt's settings allow" \
	only_plain_apt_takes_it "$lax" sources.list "deb $suite"
check 'the host gets no unsigned package from a source with trusted=yes' \
	only_plain_apt_takes_it '' sources.list "deb [trusted=yes] $suite"
check 'the host gets no unsigned package from a source with "Trusted: yes"' \
	only_plain_apt_takes_it '' sources.list.d/own.sources \
	"$(printf '%s\n' 'Types: deb' "URIs: $TELEMARK_MIRROR" 'Suites: bookworm' 'Components: main' 'Trusted: yes')"
finish

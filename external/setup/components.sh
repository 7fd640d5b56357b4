# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
# shellcheck disable=SC2154,SC2034 # variables that are shared with fetch
#
# The components of the cache, and the recipe for each. A recipe fills $result,
# and may use $tree for what it does not keep.

components='sysroot big-endian-sysroot tool-libraries mbedtls-3.6 skiboot skiboot-7.0 guest prometheus qemu-7.2 qemu-10.0 qemu-latest
kernel-6.1 kernel-6.12 kernel-6.12-64k kernel-latest'
# These take arguments, and have a folder for each choice.
components+=' packages kernel-deb kernel-tree kernel-headers'

# Set $recipe, its $activity in words, the $folder in the cache, and the $tools that
# it runs as COMMAND:PACKAGE. Count a folder's suffix up when its recipe changes, so that
# existing caches follow.
describe() {
	folder=$1 tools=(apt-get:apt dpkg-deb:dpkg flock:util-linux)
	activity="fetching $* from Debian"
	case $1 in
	sysroot) recipe=(make_sysroot) ;;
	big-endian-sysroot) recipe=(make_big_endian_sysroot) ;;
	tool-libraries) recipe=(make_tool_libraries) ;;
	mbedtls-3.6) recipe=(make_newer_mbedtls) ;;
	skiboot) recipe=(make_skiboot trixie) tools+=(xz:xz-utils) ;;
	skiboot-7.0) recipe=(make_skiboot bookworm) tools+=(xz:xz-utils) ;;
	guest) recipe=(make_guest) folder=guest-5 tools+=(cpio:cpio readelf:binutils) ;;
	prometheus) recipe=(make_prometheus) folder=prometheus-2 ;;
	qemu-7.2) recipe=(make_qemu 7.2. bookworm) ;;
	qemu-10.0) recipe=(make_qemu 10.0. trixie) folder=qemu-10.0-2 ;;
	qemu-latest) recipe=(make_qemu '' trixie trixie-backports) ;;
	kernel-6.1) recipe=(make_kernel '6\.1' '' bookworm) ;;
	# Debian 12 has 6.12 in its security archive alone, which apt may not know of.
	kernel-6.12) recipe=(make_kernel '6\.12' '' bookworm trixie) ;;
	kernel-6.12-64k) recipe=(make_kernel '6\.12' -64k bookworm trixie) ;;
	kernel-latest) recipe=(make_kernel '[0-9]+\.[0-9]+' '' trixie-backports) ;;
	packages) recipe=(make_packages "${@:2}") folder=packages-3-$(printf '%s\n' "${@:2}" | sort -u | digest) ;;
	kernel-deb) recipe=(make_kernel_from_deb "$2") folder=$1-$(kernel_debs "$2" | xargs -0 cat | digest) ;;
	kernel-tree) recipe=(make_kernel_from_tree "$2") folder=$(kernel_tree_folder "$2") ;;
	kernel-headers) recipe=(make_kernel_headers "$2") folder=$1-$2 ;;
	*) return 1 ;;
	esac
	case $1 in
	kernel-deb | kernel-tree) activity="indexing the modules of $2" tools=(dpkg-deb:dpkg flock:util-linux kmod:kmod) ;;
	kernel-headers) ;;
	kernel-*) folder=$1-2 tools+=(kmod:kmod) ;;
	esac
}

digest() {
	sha256sum | cut -c 1-16
}

make_sysroot() {
	use_apt ppc64el bookworm
	unpack "$result" libfdt-dev liblzma-dev
}

# For the unit tests that run under qemu-user.
make_big_endian_sysroot() {
	use_apt s390x bookworm
	unpack "$result" libfdt-dev libcmocka-dev libcmocka0
}

make_tool_libraries() {
	use_apt ppc64el bookworm
	unpack "$result" libjson-c-dev libevent-dev libmbedtls-dev
}

# To test the RDMA library with Debian 13's release on any host.
make_newer_mbedtls() {
	use_apt "$(dpkg --print-architecture)" trixie
	unpack "$tree" libmbedtls-dev
	mv "$tree"/usr/include "$tree"/usr/lib/*/libmbed*.a "$result"
}

# make_skiboot SUITE: skiboot's source, which is part of QEMU's.
make_skiboot() {
	local version newest=
	use_apt "$(dpkg --print-architecture)" "$1"
	sed -i 's/^deb /deb-src /' "$apt_state"/sources/*
	update_lists || die "the mirror serves no sources of Debian's $1"
	while read -r version; do
		newest=${newest:-$version}
		rm -f qemu_*
		private apt-get source --tar-only --only-source "qemu=$version" || continue
		tar -xf qemu_*.orig.tar.xz -C "$result" --no-same-owner --strip-components=3 \
			--wildcards '*/roms/skiboot/*'
		tell_if_older "the source of QEMU" "$version" "$newest"
		return
	done < <(private apt-cache madison qemu | awk '{ print $3 }' | sort -Vru)
	die "the mirror does not serve the source of Debian's qemu"
}

# download_qemu SUITE: its newest QEMU of which the mirror serves every package.
download_qemu() {
	local version newest=
	while read -r version; do
		newest=${newest:-$version}
		rm -f qemu-system-*.deb
		# A rebuild adds +bN to the version, but not for a package of mere data.
		private apt-get download qemu-system-{ppc,common}="$version" \
			qemu-system-data="${version%+b[0-9]*}" || continue
		tell_if_older QEMU "$version" "$newest"
		return
	done < <(private apt-cache madison qemu-system-ppc |
		awk -v suite="^$1(-security)?/" '$6 ~ suite { print $3 }')
	die "the mirror serves no QEMU of Debian's $1"
}

# make_qemu VERSION_PREFIX SUITE...: QEMU is the last suite's, and so are its
# libraries where that suite has them.
make_qemu() {
	local package packages version
	use_apt "$(dpkg --print-architecture)" "${@:2}"
	prefer_backports_for 'qemu-*'
	mapfile -t packages < <(libraries_of qemu-system-ppc)
	unpack "$tree" "${packages[@]}"
	download_qemu "${*: -1}"
	for package in qemu-system-{ppc,common,data}; do
		dpkg-deb -x "$(downloaded "$package")" "$tree"
	done

	mkdir -p "$result"/{loader,libraries,usr/bin,usr/share}
	mv "$tree/usr/bin/qemu-system-ppc64" "$result/usr/bin"
	mv "$tree/usr/share/qemu" "$result/usr/share"
	gather_libraries "$result/libraries"
	(cd "$result/loader" && ln -s ../libraries/ld-linux*.so.? qemu-system-ppc64)
	install "$here/start-qemu" "$result/qemu-system-ppc64"

	version=$("$result/qemu-system-ppc64" --version) ||
		die 'the unpacked QEMU does not start on this machine'
	[[ $version == "QEMU emulator version $1"* ]] ||
		die "expected QEMU $1x, but Debian's ${*: -1} has ${version%%$'\n'*}"
}

# Debian 12 has libraries in both /lib and /usr/lib.
gather_libraries() {
	local folder
	for folder in "$tree"{,/usr}/lib/*-linux-gnu*; do
		[[ ! -d $folder ]] || cp -al "$folder/." "$1"
	done
}

# Copy a program or library, and every library that it links.
copy_linked() {
	local name found
	cp -L "$1" "$2"
	for name in $(LC_ALL=C readelf -d "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'); do
		[[ ! -e root/lib/$name ]] || continue
		found=$(find "$tree" -name "$name" -xtype f -print -quit)
		[[ $found ]] || die "no package gave $name, which ${1##*/} links"
		copy_linked "$found" "root/lib/$name"
	done
}

make_guest() {
	local name packages=(busybox-static linux-perf kexec-tools)
	use_apt ppc64el bookworm
	mapfile -t -O ${#packages[@]} packages < <(libraries_of "${packages[@]}")
	unpack "$tree" "${packages[@]}"
	repair_downloaded_perf "$tree"

	cd "$tree/.." || exit
	mkdir -p root/{bin,lib}
	ln -s lib root/lib64
	# BusyBox's shell runs its own commands whatever PATH says. We have our own versions of
	# these, so we rename them in its table, which stays sorted.
	LC_ALL=C sed -e 's/\x00gzip\x00halt\x00/\x00gzip\x00hal_\x00/' \
		-e 's/\x00modinfo\x00modprobe\x00/\x00modinfo\x00modprob_\x00/' \
		-e 's/\x00pivot_root\x00poweroff\x00/\x00pivot_root\x00powerof_\x00/' \
		-e 's/\x00realpath\x00reboot\x00/\x00realpath\x00reboo_\x00/' \
		"$tree/bin/busybox" >root/bin/busybox
	chmod +x root/bin/busybox
	# The same table names its commands. Linking them here saves each boot a moment.
	for name in [ $(tr '\0' '\n' <root/bin/busybox | LC_ALL=C sed -n '/^\[\[$/,/^$/p'); do
		[[ $name == busybox ]] || ln -s /bin/busybox "root/bin/$name"
	done
	[[ -L root/bin/sh ]] || die "BusyBox's table of commands was not found"
	for name in hal_ modprob_ powerof_ reboo_; do
		[[ -L root/bin/$name ]] || die "BusyBox's table of commands has changed: $name is not in it"
	done
	copy_linked "$tree/usr/bin/perf" root/bin/perf
	copy_linked "$tree/sbin/kexec" root/bin/kexec
	# Not compressed: unpacking is slower in an emulated CPU than copying.
	(cd root && find . -mindepth 1 | LC_ALL=C sort |
		cpio --quiet -o -H newc -R 0:0) >"$result/base.cpio"
}

# Unpacked, since installing them would start their services.
make_prometheus() {
	use_apt "$(dpkg --print-architecture)" bookworm
	unpack "$tree" prometheus prometheus-node-exporter
	mv "$tree"/usr/bin/{prometheus,promtool,prometheus-node-exporter} "$result"
}

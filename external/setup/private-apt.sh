# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# An apt whose state is all in one folder. It reads the machine's mirror and
# proxy settings, needs no privilege and changes nothing of the system's.

keyring=/usr/share/keyrings/debian-archive-keyring.gpg

# Print the addresses in the machine's sources that may be Debian's archive
# with that label, best first. apt parses the sources, in either format.
# shellcheck disable=SC2016 # the $(FIELD)s are apt's
mirrors() {
	local label=$1 suites=$2
	{
		apt-get indextargets --format '$(REPO_URI)' \
			'Origin: Debian' "Label: $label" 'Component: main'
		# Before the first "apt-get update" no origin is known.
		apt-get indextargets --no-release-info \
			--format '$(RELEASE) $(REPO_URI)' 'Component: main' |
			sed -nE "s/^($suites) //p"
	} 2>/dev/null | awk '!seen[$0]++'
}

private() {
	"$1" -c "$apt_state/apt.conf" "${@:2}"
}

# Add the first of the mirrors that serves the suite under Debian's signature,
# which no third party's archive does.
add_suite() {
	local suite=$1 mirror source=$apt_state/sources/$1.list
	for mirror in "${@:2}"; do
		echo "deb [signed-by=$keyring] $mirror $suite main" >"$source"
		private apt-get update --error-on=any && return
	done
	rm -f "$source"
	die "no mirror in this machine's apt sources serves Debian's $suite;" \
		"check the network, or set TELEMARK_MIRROR and TELEMARK_SECURITY_MIRROR"
}

# use_apt FOLDER ARCHITECTURE SUITE...: point "private" at fresh package lists.
use_apt() {
	local architecture=$2 suite main security
	apt_state=$1
	[[ -r $keyring ]] ||
		die "$keyring is missing. As root, run: apt-get install debian-archive-keyring"
	rm -rf "$apt_state/sources"
	mkdir -p "$apt_state"/{sources,empty,lists/partial,cache/archives/partial}
	: >"$apt_state/status"
	cat >"$apt_state/apt.conf" <<-EOF
		#clear APT::Architectures;
		#clear APT::Update;
		#clear APT::Default-Release;
		#clear Acquire::IndexTargets::deb::DEP-11;
		#clear Acquire::IndexTargets::deb::Contents-deb;
		APT::Architecture "$architecture";
		APT::Architectures { "$architecture"; };
		APT::Get::List-Cleanup "false";
		APT::Sandbox::User "$(id -un 2>/dev/null || echo root)";
		Acquire::Languages "none";
		Acquire::Retries "3";
		Dir::Cache "$apt_state/cache";
		Dir::Cache::pkgcache "pkgcache.bin";
		Dir::Etc::Preferences "$apt_state/status";
		Dir::Etc::PreferencesParts "$apt_state/empty";
		Dir::Etc::SourceList "$apt_state/status";
		Dir::Etc::SourceParts "$apt_state/sources";
		Dir::State "$apt_state";
		Dir::State::Lists "$apt_state/lists";
		Dir::State::status "$apt_state/status";
	EOF

	mapfile -t main < <(mirrors Debian 'bookworm|stable|oldstable')
	mapfile -t security < <(mirrors Debian-Security '[a-z]+-security')
	[[ -z ${TELEMARK_MIRROR:-} ]] || main=("$TELEMARK_MIRROR")
	[[ -z ${TELEMARK_SECURITY_MIRROR:-} ]] || security=("$TELEMARK_SECURITY_MIRROR")

	for suite in "${@:3}"; do
		if [[ $suite != *-security ]]; then
			add_suite "$suite" "${main[@]}"
		elif ((${#security[@]})); then
			add_suite "$suite" "${security[@]}"
		fi
	done
}

# Print the packages that those given depend on, with apt-cache's options.
dependencies() {
	private apt-cache depends --important "$@" |
		sed -nE 's/^ *\|?(Pre)?Depends: ([a-z0-9].*)/\2/p' | sort -u
}

# unpack FOLDER PACKAGE...: download into the current folder, where apt resumes
# and verifies what an interrupted run left, and unpack into FOLDER.
unpack() {
	local package
	private apt-get download "${@:2}"
	for package in "${@:2}"; do
		# An interrupted run may have left an older version too.
		dpkg-deb -x "$(printf '%s\n' "${package%/*}"_*.deb | sort -V | tail -n 1)" "$1"
	done
}

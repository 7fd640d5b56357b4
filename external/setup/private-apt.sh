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

main_mirrors() {
	if [[ ${TELEMARK_MIRROR:-} ]]; then
		echo "$TELEMARK_MIRROR"
	else
		mirrors Debian 'bookworm|trixie|forky|sid|(old)*stable|testing|unstable'
	fi
}

security_mirrors() {
	if [[ ${TELEMARK_SECURITY_MIRROR:-} ]]; then
		echo "$TELEMARK_SECURITY_MIRROR"
	else
		mirrors Debian-Security '[a-z]+-security'
	fi
}

# shellcheck disable=SC2154 # from fetch
private() {
	"$1" -c "$apt_state/apt.conf" -c "$here/signed-only.conf" "${@:2}"
}

# apt verifies a list when it arrives, and trusts it from then on.
update_lists() {
	local status=0
	is_intact "$apt_state/lists" || rm -rf "$apt_state/lists" "$apt_state/cache/pkgcache.bin"
	mkdir -p "$apt_state/lists/partial"
	private apt-get update --error-on=any || status=$?
	take_inventory "$apt_state/lists"
	return $status
}

# Add the first of the mirrors that serves the suite under Debian's signature,
# which no third party's archive does.
add_suite() {
	local suite=$1 mirror source=$apt_state/sources/$1.list
	for mirror in "${@:2}"; do
		echo "deb [signed-by=$keyring] $mirror $suite main" >"$source"
		update_lists && return
	done
	rm -f "$source"
	return 1
}

configure_apt() {
	local architecture=$1
	# shellcheck disable=SC2154 # from fetch
	apt_state=$cache/apt/$architecture
	rm -rf "$apt_state/sources"
	mkdir -p "$apt_state"/{sources,empty,cache/archives/partial}
	: >"$apt_state/status"
	: >"$apt_state/preferences"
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
		Dir::Etc::Preferences "$apt_state/preferences";
		Dir::Etc::PreferencesParts "$apt_state/empty";
		Dir::Etc::SourceList "$apt_state/status";
		Dir::Etc::SourceParts "$apt_state/sources";
		Dir::State "$apt_state";
		Dir::State::Lists "$apt_state/lists";
		Dir::State::status "$apt_state/status";
	EOF
}

# use_apt ARCHITECTURE SUITE...: point "private" at fresh package lists. A
# suite's security updates come too, if the machine knows of a mirror for them.
use_apt() {
	local suite main security
	configure_apt "$1"
	mapfile -t main < <(main_mirrors)
	mapfile -t security < <(security_mirrors)
	for suite in "${@:2}"; do
		add_suite "$suite" "${main[@]}" ||
			die "no mirror in this machine's apt sources serves Debian's $suite" \
				"under Debian's signature;" 'check the network, or set TELEMARK_MIRROR'
		[[ $suite != *-backports && ${security[*]} ]] || continue
		add_suite "$suite-security" "${security[@]}" && continue
		[[ ! ${TELEMARK_SECURITY_MIRROR:-} ]] ||
			die "TELEMARK_SECURITY_MIRROR does not serve Debian's $suite-security"
		tell "no mirror serves Debian's $suite-security, so taking older packages without its updates"
	done
}

# apt takes nothing from a backports suite unless it is told to.
prefer_backports_for() {
	printf 'Package: %s\nPin: release n=*-backports\nPin-Priority: 500\n' "$1" \
		>"$apt_state/preferences"
}

# Print every library package that those given need. apt chooses between alternatives.
libraries_of() {
	private apt-get install --simulate --no-install-recommends "$@" |
		sed -nE 's/^Inst (z?lib[^ ]*) .*/\1/p'
}

# tell_if_older NAME TAKEN NEWEST
tell_if_older() {
	dpkg --compare-versions "$2" ge "$3" ||
		tell "the mirror does not serve $1 $3, so taking the older $2"
}

# download PACKAGE: into the current folder, where apt resumes and verifies what
# an interrupted run left. If the mirror lacks the newest version that it lists,
# an older one will do.
download() {
	local version versions
	private apt-get download "$1" && return
	mapfile -t versions < <(private apt-cache madison "$1" | awk '{ print $3 }')
	for version in "${versions[@]:1}"; do
		# A part of the newer file may have arrived.
		rm -f "$1"_*.deb
		private apt-get download "$1=$version" || continue
		tell_if_older "$1" "$version" "${versions[0]}"
		return
	done
	return 1
}

# An interrupted run may have left an older version too.
downloaded() {
	printf '%s\n' "$1"_*.deb | sort -V | tail -n 1
}

download_all() {
	local package
	private apt-get download "$@" || for package; do
		download "$package" || die "the mirror does not serve $package"
	done
}

# unpack FOLDER PACKAGE...
unpack() {
	local package
	download_all "${@:2}"
	for package in "${@:2}"; do
		dpkg-deb -x "$(downloaded "$package")" "$1"
	done
}

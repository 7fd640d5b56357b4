# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
# shellcheck disable=SC2154 # variables that are shared with fetch
#
# The recipe for --packages: a root for the guest. A package's own scripts are
# ppc64el programs or need them, so none runs. We do their most needed work here.

# The release is that of the guest's own perf. Its packages use these without saying so.
taken_for_granted=(base-files base-passwd bash coreutils dash libc-bin netbase)

# Print the link and the target of each alternative that a package's script installs.
alternatives_of() {
	dpkg-deb --info "$1" postinst 2>/dev/null | tr -d '\\"'\' | tr -s ' \t\n' ' ' |
		grep -oE -- '--(install|slave) /[^ $]+ [^ ]+ /[^ $;]+' | cut -d ' ' -f 2,4 || true
}

link_alternatives() {
	local link target
	while read -r link target; do
		[[ (-e $result$target || -L $result$target) && ! -L $result$link ]] || continue
		mkdir -p "$result${link%/*}"
		[[ -e $result$link ]] || ln -s "$target" "$result$link"
	done < <(alternatives_of "$1")
}

# The work of base-files' script. No file is setuid, because the root lies on the host.
make_usual_folders() (
	cd "$result" || exit
	mkdir -p etc/opt media mnt opt run/lock srv var/{lock,mail,opt,run,spool} \
		usr/local/{bin,etc,games,include,lib,sbin,share/man,src}
	cp -a var/run/. run
	cp -a var/lock/. run/lock
	rm -r var/run var/lock
	ln -s ../run ../run/lock var
	ln -sfn ../mail var/spool/mail
	ln -sfn share/man usr/local/man
	chmod 1777 tmp var/tmp run/lock
	chmod 700 root
)

# Without these, su and every other user of PAM fail.
configure_pam() {
	local kind
	for kind in auth account password session session-noninteractive; do
		echo "${kind%-*} required pam_unix.so" >"$result/etc/pam.d/common-$kind"
	done
}

make_usual_settings() (
	cd "$result" || exit
	sed '/^nobody:/s,/usr/sbin/nologin,/bin/sh,' usr/share/base-passwd/passwd.master >etc/passwd
	cp usr/share/base-passwd/group.master etc/group
	cp usr/share/base-files/{profile,motd} usr/share/libc-bin/nsswitch.conf etc
	printf '%s\n' {,/usr}/bin/{sh,bash,dash} >etc/shells
	ln -sf ../proc/self/mounts etc/mtab
	[[ ! -d usr/share/zoneinfo ]] || ln -sf /usr/share/zoneinfo/Etc/UTC etc/localtime
	[[ ! -d etc/pam.d ]] || configure_pam
)

bundle_certificates() {
	if [[ -d $result/usr/share/ca-certificates ]]; then
		find "$result/usr/share/ca-certificates" -name '*.crt' -exec cat {} + \
			>"$result/etc/ssl/certs/ca-certificates.crt"
		ln -sf /etc/ssl/certs/ca-certificates.crt "$result/usr/lib/ssl/cert.pem"
	fi
}

make_packages() {
	local package packages plan
	use_apt ppc64el bookworm
	private apt-cache pkgnames >names
	for package; do
		grep -qxF -- "$package" names ||
			refuse "Debian 12 has no package named '$package' for ppc64el"
	done
	plan=$(private apt-get install --simulate --no-install-recommends "${taken_for_granted[@]}" "$@") ||
		die "$plan"
	mapfile -t packages < <(sed -nE 's/^Inst ([^ ]*) .*/\1/p' <<<"$plan")
	download_all "${packages[@]}"
	# As on an installed system, these are links into /usr.
	for package in bin sbin lib lib64; do
		mkdir -p "$result/usr/$package" && ln -s "usr/$package" "$result"
	done
	for package in "${packages[@]}"; do
		dpkg-deb --fsys-tarfile "$(downloaded "$package")" |
			tar -x -C "$result" --no-same-owner --no-same-permissions \
				--transform 's,^\./\(s\?bin\|lib\|lib64\)\(/\|$\),./usr/\1/,S'
	done
	for package in "${packages[@]}"; do
		link_alternatives "$(downloaded "$package")"
	done
	repair_downloaded_perf "$result"
	make_usual_folders
	make_usual_settings
	bundle_certificates
	compile_python_modules
}

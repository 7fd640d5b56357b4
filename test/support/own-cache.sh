# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash disable=SC2154,SC2034 # shared with helpers.sh and the tests
#
# For tests of saved guests.

# use_own_cache FOLDER: a cache with the usual one's downloads, and with no saved guest.
use_own_cache() {
	local usual component
	usual=$("$build/setup/fetch" guest) || bail_out 'cannot fetch the guest'
	mkdir -p "$1"
	for component in "${usual%/*}"/{guest-*,kernel-*,qemu-*}/; do
		ln -s "$component" "$1"
	done
	export TELEMARK_CACHE=$1
	store=$1/saved-guests-$(id -u)
}

# A guest's command that prints what tells its boot from any other: the times in the kernel's log.
name_boot="dmesg | sed '/Run .init/q' | md5sum"

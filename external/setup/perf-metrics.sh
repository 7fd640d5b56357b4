# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# Repair the IMC metrics that are built into perf. They are POWER9's, and were written for counts
# that had been multiplied by the event's scale of 256. Later versions of perf give them raw counts.

# repair_perf_metrics PROGRAM VERSION: each new text is as long as the old, since perf finds its
# metrics by their offsets. The frequency was not divided by the time either.
repair_perf_metrics() {
	[[ $2 == 6.1.* || $2 == 6.12.* ]] || return 0
	LC_ALL=C sed -i -E -e 's/\x006\.1e-5MB(\x00+\(?nest_mcs)/\x00.01563MB\1/g' \
		-e 's|\x001e-9GHz(\x00+)nest_powerbus0_imc@PM_PB_CYC@\x00|\x002.56e-7GHz\1PM_PB_CYC / duration_time \x00|' "$1"
}

# repair_downloaded_perf ROOT: the same for the package linux-perf, if it was unpacked there.
repair_downloaded_perf() {
	[[ ! -f $1/usr/bin/perf ]] ||
		repair_perf_metrics "$1/usr/bin/perf" "$(dpkg-deb --field "$(downloaded linux-perf)" Version)"
}

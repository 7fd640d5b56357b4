# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=dash
#
# This machine's IMC events, for scripts that serve both generations.
# shellcheck disable=SC2034

pmus=/sys/bus/event_source/devices
nest_controls=/sys/kernel/debug/powerpc/imc

if grep -q '^cpu.*POWER9' /proc/cpuinfo; then
	user_event=CPM_CS_INST_USER
	clock_event=CPM_32MHZ_CYC
	level_events='CPM_MSR_AJUNCT_INST CPM_MSR_HV_INST CPM_MSR_PRIV_INST CPM_MSR_PROB_INST'
	memory_events='PM_MCS??_128B_??_DISP_PORT??'
	bytes_per_read=64
else
	user_event=CPM_ADJUNCT_INST
	clock_event=CPM_NEST_REF_CLK
	level_events='CPM_ADJUNCT_INST CPM_HV_INST CPM_PRIV_INST CPM_PROB_INST'
	memory_events='PM_MCS_*B_??_DATA_BLOCKS_MC?_CHAN01'
	bytes_per_read=128
fi
bytes_per_write=64

chip_of() {
	cat /sys/devices/system/cpu/cpu"$1"/topology/physical_package_id
}

# Print the first CPU of each chip whose nest counts, one on each line. Linux's own
# mask lists every chip, and perf gives up at a chip whose microcode is dead.
nest_cpus() {
	local control
	for control in "$nest_controls"/imc_cmd_*; do
		[ ! -e "$control" ] ||
			sed 's/[-,].*//' /sys/devices/system/node/node"${control##*_}"/cpulist
	done | sort -n
}

# memory_traffic COMMAND...: print "CPU BYTES_READ BYTES_WRITTEN" for nest_cpus.
# It prints nothing if perf has no count.
memory_traffic() {
	local events
	events=$(find $pmus/nest_mcs*/events -name "$memory_events" |
		awk -F / '{ printf "%s%s/%s/", (NR > 1 ? "," : ""), $(NF - 2), $NF }')
	perf stat -x , -o /tmp/traffic.csv --no-aggr --cpu "$(nest_cpus | xargs | tr ' ' ,)" \
		-e "$events" "$@" >/dev/null || return
	awk -F , -v per_read=$bytes_per_read -v per_write=$bytes_per_write '
		/<not / { is_missing = 1 }
		/_RD_/ { reads[substr($1, 4)] += $2 * per_read }
		/_WR_/ { writes[substr($1, 4)] += $2 * per_write }
		END { if (!is_missing) for (cpu in reads) printf "%d %.0f %.0f\n", cpu, reads[cpu], writes[cpu] }
	' /tmp/traffic.csv | sort -n
}

# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# What the soak tests share: a run of Linux on $machine, and its verdict.
here=$(dirname "$0")
. test/support/helpers.sh
. external/selftest/relay.sh

machine=${1:?the first argument is the machine}
chips=2 cores=2 threads=2
records=$build/test-logs/soak/$(basename "$0" .sh),$machine
mkdir -p "$records"
echo "# the console and the guest's output are in $records"

# run_guest COMMAND [FLAG...]
run_guest() {
	local command=$1 file status
	shift
	for file in "$here"/guest/* external/selftest/guest/{checks.sh,check-health} \
		external/selftest/tap.sh; do
		set -- "$@" --file "$file"
	done
	"$telemark" --machine "$machine" "$@" \
		--chips $chips --cores $cores --threads $threads \
		--timeout $((${TEST_TIMEOUT:-900} * 9 / 10)) --console-log "$records/console" \
		--cmd "export CHIPS=$chips CORES=$cores THREADS=$threads; $command" \
		>"$records/tap" 2>"$records/errors"
	status=$?
	((status == 0)) || grep -av serial_write "$records/errors" | tail -n 60 | note
	return "$status"
}

# judge_run PROGRAMS: that many of the guest's programs should have finished.
judge_run() {
	relay_results "$records/tap"
	check "each of the guest's programs finished" same "$finished" "$1"
	check 'the console shows no warning' \
		lacks 'WARNING:|Oops|BUG:|[Ff]ailed to (stop|start|init).*(imc|counters)|Unable to st' \
		"$records/console"
	check 'the engine model reports no misuse' lacks 'imc-engine: misuse' "$records/errors"
}

# run_kernels COMMAND: run_guest, for a command that goes on in further kernels.
run_kernels() {
	run_guest "$1" --kexec --engine-options log=on --qemu-arg=-trace --qemu-arg=serial_write
}

# judge_handovers COUNT
judge_handovers() {
	local engines=$((chips * cores + chips))
	awk -f "$here/handover.awk" "$records/errors" >"$records/handovers"
	check "each new kernel followed one that left all $engines core and nest engines running" \
		same "$(grep -v ^posting "$records/handovers" | xargs)" \
		"banner$(for _ in $(seq "$1"); do printf ' left %d banner' $engines; done)"
	check "no engine posts between a kernel's REINIT_CPUS and its INIT" \
		lacks ^posting "$records/handovers"
	check 'the firmware started only once' \
		same "$(grep -ac 'Telemark [0-9]' "$records/console")" 1
}

#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# What the launcher promises about --opal-trace: its refusals, its options, and runs that end badly.
. test/support/helpers.sh

trace=$work/calls
client=("$telemark" --payload "$build/client/traced-big.elf")

# refused REASON FLAG...
refused() {
	refuses 125 "$1" "$telemark" "${@:2}"
}

cat >"$work/qemu" <<'EOF'
#!/bin/sh
[ "$1" != -plugin ] && echo QEMU emulator version 10.0.0
EOF
chmod +x "$work/qemu"
echo precious >"$trace"

check 'refuses QEMU 7.2' refused 'needs QEMU 10.0 or later: QEMU 7.2' --qemu 7.2 --opal-trace "$trace"
check 'refuses a QEMU without plugins' \
	refused 'needs a plugin' --qemu "$work/qemu" --engine 0 --opal-trace "$trace"
check 'refuses to overwrite an input' refused 'would overwrite' --file "$trace" --opal-trace "$trace"
check 'refuses to overwrite another log' refused 'would overwrite' --scom-trace "$trace" --opal-trace "$trace"
check 'refuses an unknown option' refused "not 'some'" --opal-trace "$trace" --opal-trace-options diff,some
check 'refuses options that contradict' refused 'both all and imc' --opal-trace "$trace" --opal-trace-options all,imc
check 'refuses options with no trace' refused 'needs --opal-trace' --opal-trace-options all
check 'selftest refuses one trace for two boots' refused 'a --machine' selftest --opal-trace "$trace"
check 'a refusal leaves the file alone' same "$(<"$trace")" precious
check 'refuses a file that it cannot create' refused 'cannot create' --payload none --opal-trace "$work/absent/calls"

capture "${client[@]}" --cores 1 --opal-trace /dev/full
check 'a trace that cannot be written fails the run' ended 125 "could not write all of '/dev/full'"

capture "${client[@]}" --engine 0 --qemu-arg=-accel --qemu-arg=tcg,thread=single --opal-trace "$trace"
check 'CPUs that share a host thread are refused' ended 125 'cannot be traced'

capture "${client[@]}" --cores 1 --engine 0 --opal-trace "$trace" --opal-trace-options all
check 'the option all adds the console, and the trace needs no model' has ' CONSOLE_WRITE\(.* = SUCCESS$' "$trace"

capture "${client[@]}" --cores 1 --opal-trace "$trace" --opal-trace-options imc,diff
check 'the options imc and diff leave bare IMC calls' \
	same "$(head -n 1 "$trace")" 'IMC_COUNTERS_INIT(type=CORE, address=P1, pir=0) = SUCCESS'

rm "$trace"
"${client[@]}" --opal-trace "$trace" --qemu-arg=-device --qemu-arg=loader,addr=0x0f000000,data=1,data-len=1 \
	>/dev/null 2>&1 </dev/null &
check 'the trace can be followed while the guest runs' eventually grep -qs 'STOP(type=NEST' "$trace"
capture "${client[@]}" --opal-trace "$trace"
check 'a second run is refused the same file' ended 125 'is in use by another run'
kill $!
wait
check 'a signal loses none of it' same "$(grep -c 'type=CORE, pir' "$trace")" 1200

canary=$("${CROSS:-powerpc64le-linux-gnu-}nm" "$build/telemark.elf" | sed -n 's/ . stack_canary$//p')
capture "$telemark" --payload "$build/client/smash-big.elf" --opal-trace "$trace" --qemu-arg=-device \
	--qemu-arg="loader,addr=0x10000000,data=0x$canary,data-len=8,data-be=on"
check 'a call in which the firmware dies shows' has ' cpu 0x000 RTC_WRITE\(date=0x20400101, time=0\) unfinished$' "$trace"
finish

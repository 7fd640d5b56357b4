#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Every bad end of a guest is a failure with its cause, and leaves no QEMU.
. test/support/helpers.sh

# Firmware images of a few big-endian instructions, which QEMU enters at 0x10.
image() {
	{ head -c 16 /dev/zero && printf '%b' "$2"; } >"$work/$1"
}
image spin '\x48\x00\x00\x00' # b .
# lis r3, 0x7000; sldi r3, r3, 16; ld r4, 0(r3), where there is no memory
image checkstop '\x3c\x60\x70\x00\x78\x63\x83\xe4\xe8\x83\x00\x00'

leaves_nothing_after() {
	local launcher qemu
	mkdir -p "$work/tmp"
	TMPDIR=$work/tmp "$telemark" --bios "$work/spin" --catalog hw/catalogs/power9.dts &
	launcher=$!
	qemu=$(eventually pgrep -f -P "$launcher" -- -bios) || return
	kill "-$1" "$launcher"
	! wait "$launcher" 2>/dev/null && eventually is_gone "$qemu" && rmdir "$work/tmp"
}

capture "$telemark" --cmd 'echo c >/proc/sysrq-trigger'
check 'a panic fails with its reason' ended 125 'panicked (sysrq triggered crash)'
check "a panic shows the console's tail" ended 125 'Call Trace'

capture "$telemark" --bios "$work/checkstop" --payload none
check 'a checkstop fails' ended 125 'checkstopped'

capture "$telemark" --bios "$work/spin" --timeout 1
check 'a hang times out' ended 124 'timed out after 1 s before Linux had booted'

capture "$telemark" --qemu-arg -no-such-option
check "QEMU's own complaint is shown" ended 125 'no-such-option'

# Text with the words of a panic, from the shell and from the kernel's own log.
words='---[ end Kernel panic - not syncing: only text ]---'
echo "echo '$words'; sleep 3; echo '<2>$words' >/dev/kmsg" |
	"$telemark" --cores 1 --shell --timeout 300 >/dev/null 2>"$work/err"
check 'text that looks like a panic ends no shell' same "$?$(<"$work/err")" 0

"$telemark" --cores 1 --gdb --cmd 'echo c >/proc/sysrq-trigger' 2>"$work/gdb" &
eventually grep -q 'waiting for gdb' "$work/gdb"
socket=$(sed -n "s/.*'target remote \(.*\)'$/\1/p" "$work/gdb")
check "gdb's socket is in a private folder" same "$(stat -c %a "${socket%/*}")" 700
gdb-multiarch -batch -ex 'set remotetimeout 300' -ex "target remote $socket" -ex detach &>"$work/out"
check 'gdb connects to the socket' has detached "$work/out"
check 'a panic under --gdb is reported' eventually grep -q 'panicked (sysrq.*stays for' "$work/gdb"
check 'a panic under --gdb leaves QEMU running' kill $!
wait $! 2>/dev/null
check "gdb's socket is removed" test ! -e "${socket%/*}"

# A stand-in for QEMU, with a boot that goes well and then nothing more.
cat >"$work/qemu" <<'EOF'
#!/bin/bash
[[ $1 != --version ]] || exec echo 'QEMU emulator version 10.0.0'
echo 'an old boot message'
printf '\xf7\xf9\xfd\xf8\xf9\xfc\xfd\xf9\xfd\xfc\xf9\xfd\xfc\xf9\xfd\xff\xf8\xf9\xfa' # hello
exec sleep 600
EOF
chmod +x "$work/qemu"
capture "$telemark" --qemu "$work/qemu" --timeout 3
check 'a time-out after the boot shows no boot message' \
	same "$(<"$work/err")" 'telemark: timed out after 3 s before the command ended'

# run_on_old_skiboot LINE...: a stand-in for QEMU prints these, and then hangs. A line that starts
# with @ is one of the session's.
run_on_old_skiboot() {
	local line byte
	for line; do
		[[ $line == @* ]] || { echo "$line" && continue; }
		printf '\xf7'
		for byte in $(od -An -v -to1 <<<"${line#@}"); do
			printf %b "\\037${byte:0:1}\\037${byte:1:1}\\037${byte:2:1}"
		done
	done >"$work/console"
	sed -i "3,\$c cat '$work/console' && exec sleep 600" "$work/qemu"
	capture "$telemark" --qemu "$work/qemu" --timeout "${limit:-200}" --cmd true
}
generic='[    0.047653425,5] PLAT: Detected generic platform' down='[    6.245920] reboot: Power down'

run_on_old_skiboot "$generic" @hello @saved '@exit 7' "$down"
check "a skiboot that cannot power off leaves the command's status" same "$status$(<"$work/err")" 7
limit=1 run_on_old_skiboot @hello @saved '@exit 7' "$down"
check 'any other firmware must power off by itself' ended 124 'timed out'
limit=1 run_on_old_skiboot "$generic" @hello "$down"
check 'text that looks like a power-off ends no command' ended 124 'timed out'
run_on_old_skiboot '[    0.1,0] Assert fail: hw/nx.c:1:0' '[    0.2,0] Aborting!' 'CPU 0000 Backtrace:'
check "an old skiboot's abort fails with its reason" ended 125 'firmware aborted (Assert fail: hw/nx.c:1:0)'
check "the abort's backtrace is shown" ended 125 'CPU 0000 Backtrace'
run_on_old_skiboot '[    0.1,3] Fatal TRAP at 0000000030029c04' {1..100}
check "a new skiboot's abort fails with its reason" ended 125 'firmware aborted (Fatal TRAP at'
check 'the reboot after an abort does not push it out of the tail' ended 125 '0.1,3] Fatal TRAP'

# This one hangs when it is asked for its version, which is before the boot.
leaves_no_helper_after() {
	local launcher helper
	printf '#!/bin/sh\nexec sleep 600\n' >"$work/qemu"
	"$telemark" --qemu "$work/qemu" &
	launcher=$!
	helper=$(eventually pgrep -P "$launcher" sleep) || return
	kill "-$1" "$launcher"
	! wait "$launcher" 2>/dev/null && eventually is_gone "$helper"
}
check 'SIGTERM before the boot leaves no helper' leaves_no_helper_after TERM
check 'SIGKILL before the boot leaves no helper' leaves_no_helper_after KILL
check 'SIGTERM leaves no QEMU and no file' leaves_nothing_after TERM
check 'SIGKILL leaves no QEMU and no file' leaves_nothing_after KILL
finish

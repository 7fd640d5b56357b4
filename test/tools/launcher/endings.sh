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

# The words of a panic come first. A host that stalls the guest for two seconds makes them count.
for _ in 1 2 3 4 5; do
	capture "$telemark" --cmd '
		echo "<2>---[ end Kernel panic - not syncing: only text ]---" >/dev/kmsg
		sleep 3; echo c >/proc/sysrq-trigger'
	grep -q 'panicked (only text)' "$work/err" || break
done
check 'text that looks like a panic ends no run' lacks 'panicked .only text' "$work/err"
check 'a panic fails with its reason' ended 125 'panicked (sysrq triggered crash)'
check "a panic shows the console's tail" ended 125 'Call Trace'

capture "$telemark" --bios "$work/checkstop" --payload none
check 'a checkstop fails' ended 125 'checkstopped'

capture "$telemark" --bios "$work/spin" --timeout 1
check 'a hang times out' ended 124 'timed out after 1 s before Linux had booted'

capture "$telemark" --qemu-arg -no-such-option
check "QEMU's own complaint is shown" ended 125 'no-such-option'

cat >"$work/qemu" <<EOF
#!/bin/bash
[[ \$1 != --version ]] || exec echo 'QEMU emulator version 10.0.0'
cat '$work/console' && exec sleep 600
EOF
chmod +x "$work/qemu"

# hang_after LINE...: that stand-in for QEMU prints these, and then hangs. A line that starts with @
# is one of the session's.
hang_after() {
	local line byte
	for line; do
		[[ $line == @* ]] || { echo "$line" && continue; }
		printf '\xf7'
		for byte in $(od -An -v -to1 <<<"${line#@}"); do
			printf %b "\\037${byte:0:1}\\037${byte:1:1}\\037${byte:2:1}"
		done
	done >"$work/console"
	capture "$telemark" --qemu "$work/qemu" --timeout "$limit" --cmd true
}

# A busy host needs a longer limit to get as far as the hello.
for limit in 1 4 16 64 256; do
	hang_after 'an old boot message' @hello
	grep -q 'before Linux had booted' "$work/err" || break
done
check 'a time-out after the boot shows no boot message' \
	same "$status $(<"$work/err")" "124 telemark: timed out after $limit s before the command ended"

limit=300
hang_after '[    0.0,5] PLAT: Detected generic platform' @hello @saved '@exit 7' 'reboot: Power down'
check "a skiboot that cannot power off leaves the command's status" same "$status$(<"$work/err")" 7
hang_after '[    0.1,0] Assert fail: hw/nx.c:1:0' '[    0.2,0] Aborting!' 'CPU 0000 Backtrace:'
check "an old skiboot's abort fails with its reason" ended 125 'firmware aborted (Assert fail: hw/nx.c:1:0)'
check "the abort's backtrace is shown" ended 125 'CPU 0000 Backtrace'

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

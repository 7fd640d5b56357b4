#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# --module loads the user's modules, and their warnings, crashes and hangs are told.
# shellcheck disable=SC2016 # the guest expands these
. test/tools/launcher/loop/build-module.sh

cd "$work" || exit
write_module . base '' '#include <linux/crc7.h>
	u8 base_sum(void);
	u8 base_sum(void) { return crc7_be(0, "telemark", 8); }
	EXPORT_SYMBOL(base_sum);'
write_module . top-one 'base_sum(); if (request_module("dummy")) return -ENXIO' 'u8 base_sum(void);
	static int level;
	module_param(level, int, 0444);'
write_module . moody 'WARN_ON(mood == 1); BUG_ON(mood == 2);
	if (mood == 3) { pr_err("no such mood\n"); return -ERANGE; }
	if (mood == 4) register_reboot_notifier(&at_end)' '#include <linux/reboot.h>
	static int mood;
	module_param(mood, int, 0);
	static int warn(struct notifier_block *b, unsigned long e, void *d) { return WARN_ON(1); }
	static struct notifier_block at_end = { .notifier_call = warn };'
build_modules "$work"
xz base.ko

run() {
	capture "$telemark" --cores 1 "$@"
}

run --bisect --module 'top-one.ko level=7' --module base.ko.xz --cmd '
	cat /sys/module/top_one/parameters/level; cut -d " " -f 1 /proc/modules | tac
	echo "<0>WARNING: only words" >/dev/kmsg; echo "[ 1.0] BUG: only words" >/dev/console
	[ $BOOT_COUNT = 2 ] || reboot'
check 'modules load in order, with parameters and with those that they need, in each boot' \
	same "$(xargs <out)" '7 crc7 base top_one dummy 7 crc7 base top_one dummy'
check "taint and a program's words are no warning" same "$status$(<err)" 0

run --append quiet --module 'moody.ko mood=1' --cmd 'dmesg -c >/dev/null; exit 3'
check 'a warning is told even if the console is quiet and the log cleared, and the status stays' \
	ended 3 "kernel warned (dmesg or --console-log has more): WARNING: "
run --bisect --append loglevel=1 --module 'moody.ko mood=4' --cmd true
check 'a warning during the power-off is bad for git' ended 1 'kernel warned'
run --bisect --module 'moody.ko mood=2' --cmd true
check 'a crash is bad for git' ended 1 'kernel panicked'

check 'a failed init function is told once, and the command does not run' \
	refuses_in_one_line 125 "'moody.ko': Numerical result out of range; the kernel said \"no such mood\"$" \
	"$telemark" --cores 1 --bisect --module 'moody.ko mood=3' --cmd 'echo ran'
check 'a module for another kernel names both' \
	refuses_in_one_line 125 'built for Linux 6\.12.*, and this is 6\.1\.' \
	"$telemark" --cores 1 --kernel 6.1 --module moody.ko --cmd 'echo ran'

head -c 9000 moody.ko >short.ko
check 'a missing dependency is named before the boot' \
	refuses 125 'needs the module base, which this kernel lacks' "$telemark" --module top-one.ko
check 'an object file is no module' refuses 125 'not a kernel module' "$telemark" --module moody.o
check 'half a module is refused' refuses 125 'cut short' "$telemark" --module short.ko
check 'two modules of one name are refused' \
	refuses 125 'both the module moody' "$telemark" --module moody.ko --module ./moody.ko

for flag in '' --bisect; do
	capture "$telemark" selftest --machine powernv9 $flag --module 'moody.ko mood=3'
	check "a self-test that cannot be set up is no verdict${flag:+ for git}" \
		ended 125 'cannot load the module'
done
finish

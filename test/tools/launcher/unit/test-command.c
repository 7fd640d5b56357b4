// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* What each flag asks of QEMU. A new flag needs one more test like the first. */
#include "rig.h"

TEST(deep_stop_is_a_word_on_the_kernels_command_line)
{
	assert_has(command_for("--deep-stop"), " telemark.deep_stop");
	assert_lacks(command_for(""), "deep_stop");
}

TEST(ibms_htm_values_are_one_too)
{
	assert_has(command_for("--htm-values ibm"), " telemark.htm=ibm");
	assert_lacks(command_for("--htm-values skiboot"), "telemark.htm");
}

TEST(the_largest_machine_has_ram_on_every_chip)
{
	assert_has(command_for("--machine powernv10 --chips 16 --cores 16 --threads 8"),
		   "powernv10,big-core=on -smp 2048,sockets=16,cores=16,threads=8 -m 8704M");
	assert_has(command_for("--mem 1536"), "-m 1536M");
}

TEST(the_users_own_arguments_are_passed_on)
{
	assert_has(command_for("--qemu-arg --net=0"), " --net=0");
	assert_has(command_for("--append a=1 --append b=2"), " a=1 b=2'");
}

TEST(a_long_append_displaces_our_optional_arguments_but_is_never_cut)
{
	assert_has(command_for(""), "cryptomgr.notests");
	assert_has(command_for(g_strdup_printf("--append %01960d", 0)),
		   g_strdup_printf("suppress=1 %01960d", 0));
	assert_has(refusal_of(g_strdup_printf("--append %02000d", 0)), "bytes too long");
}

TEST(a_memory_limit_that_hides_the_firmware_is_refused)
{
	assert_has(refusal_of("--append mem=768M"), "so small a mem=");
	assert_has(refusal_of("--append mem=0x20000000"), "takes 784 MiB");
	assert_has(command_for("--append mem=784M"), "mem=784M");
	assert_has(refusal_of("--chips 4 --mem 4G --append mem=784M"), "takes 800 MiB");
	assert_has(command_for("--append mem=1g"), "mem=1g");
}

TEST(gdb_waits_at_its_port_or_on_a_private_socket)
{
	assert_has(command_for("--gdb=4321"), "-S -gdb tcp:127.0.0.1:4321");
	assert_has(command_for("--gdb"), "-S -gdb chardev:gdb");
	assert_lacks(command_for(""), "-gdb");
}

TEST(the_model_is_on_by_default_and_takes_options)
{
	assert_has(command_for(""), "imc-engine.so,ram=");
	assert_has(command_for("--engine-options log=on,dead=0 --engine-options faulty=1"),
		   ",log=on,dead=0,faulty=1");
	assert_string_equal(notices_for("--engine-options log=on"), "");
}

TEST(without_the_model_only_several_cpus_need_the_plugin)
{
	assert_has(command_for("--engine 0"), "imc-engine.so,model=off");
	assert_lacks(command_for("--engine 0 --cores 1"), "-plugin");
	assert_lacks(command_for("--engine 0 --payload none"), "-plugin");
	assert_string_equal(notices_for("--engine 0"), "");
}

TEST(ram_that_the_user_describes_is_left_alone)
{
	assert_lacks(command_for("--engine 0 --qemu-arg=-numa"), "memory-backend");
	assert_has(notices_for("--engine 0 --qemu-arg=-numa"), "--qemu-arg describes the RAM");
}

TEST(a_comma_in_a_path_starts_no_option)
{
	assert_has(command_for("--ram-file /a,share=off"), "mem-path=/a,,share=off ");
}

TEST(an_old_qemu_counts_nothing_and_says_so_once)
{
	assert_lacks(command_for("--qemu 7.2"), "-plugin");
	assert_string_equal(
		notices_for("--qemu 7.2"),
		"there will be no IMC counts: the engine model needs QEMU 10.0 or later\n");
	assert_string_equal(notices_for("--qemu 7.2 --engine 0"), "");
}

TEST(what_the_chosen_qemu_cannot_do_is_refused)
{
	assert_has(refusal_of("--qemu 7.2 --threads 4"), "need QEMU 10.0");
	assert_has(refusal_of("--qemu 7.2 --threads 8"), "need QEMU 10.0");
	assert_has(refusal_of("--qemu 7.2 --engine-options log=on"), "needs QEMU 10.0");
	assert_has(refusal_of("--qemu 10.0 --machine powernv11"),
		   "needs QEMU 10.2 or later, not 10.0");
	assert_has(refusal_of("--qemu 10.0 --engine-options fail-scom=0"), "needs QEMU 10.1");
}

TEST(without_the_model_any_qemu_will_do_and_the_risk_is_told)
{
	put_text("qemu-99.0", "");
	put_text("qemu-10.0-no-plugins", "");
	assert_lacks(command_for("--engine 0 --qemu ./qemu-99.0"), "-plugin");
	assert_has(notices_for("--engine 0 --qemu ./qemu-99.0"), "newer than any");
	assert_lacks(command_for("--engine 0 --qemu ./qemu-10.0-no-plugins"), " -plugin");
	assert_has(notices_for("--engine 0 --qemu ./qemu-10.0-no-plugins"),
		   "built without plugins");
}

TEST(one_line_says_that_power11_took_the_latest_qemu)
{
	assert_string_equal(notices_for("--machine powernv11"),
			    "using QEMU 11.0 (--qemu latest), since 10.0 has no powernv11\n");
	assert_string_equal(notices_for("--machine powernv11 --qemu latest"), "");
}

TEST(failing_a_scom_takes_the_latest_qemu_by_itself)
{
	assert_has(command_for("--engine-options log=on,fail-scom=0"), "qemu-latest/");
	assert_has(command_for("--engine-options log=on"), "qemu-10.0/");
}

TEST(calls_are_traced_for_the_demonstration_or_on_request)
{
	assert_has(command_for(""), "opal-trace.so");
	assert_has(command_for("--shell --opal-trace a"), "opal-trace.so");
	assert_lacks(command_for("--shell"), "opal-trace.so");
}

TEST(a_share_is_exported_and_then_mounted_before_those_inside_it)
{
	const char *flags = "--share-ro own:/a/b --share kernel:/a";

	assert_has(command_for(flags),
		   "id=share0,security_model=none,multidevs=remap,readonly=off");
	assert_has(command_for(flags), "id=share1,security_model=none,multidevs=remap,readonly=on");
	assert_has(plan_for(flags), "share share0 rw '/a'\nshare share1 ro '/a/b'\n");
	assert_string_equal(plan_for(""), "");
}

TEST(a_share_at_a_bad_place_is_refused)
{
	assert_has(refusal_of("--share .:/usr/bin"), "would hide");
	assert_has(refusal_of("--share .:/bin/"), "would hide");
	assert_has(refusal_of("--share .:mnt"), "with a slash");
	assert_has(refusal_of("--share .:/a --share-ro .:/a"), "both be");
	assert_has(refusal_of("--share-exclusive .:/a --share own:/b"), "overlaps");
}

TEST(power11_keeps_its_default_devices_when_it_needs_pci)
{
	assert_has(command_for("--machine powernv11"), "-nodefaults");
	assert_lacks(command_for("--machine powernv11 --net"), "-nodefaults");
	assert_has(command_for("--machine powernv11 --net"), "bus=pcie.5");
	assert_has(command_for("--machine powernv10 --net"), "bus=port5");
}

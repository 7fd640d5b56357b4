// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* What the flags mean, and which are refused. */
#include <unistd.h>

#include "rig.h"

TEST(with_no_flag_a_small_power9_runs_the_demonstration)
{
	struct options options = options_for("");

	assert_string_equal(options.machine.name, "powernv9");
	assert_int_equal(options.machine.chips, 1);
	assert_int_equal(options.machine.cores, 2);
	assert_true(options.demo);
	assert_string_equal(options.guest.command, "demo");
	assert_false(options_for("--cmd true").demo);
}

TEST(a_person_at_the_guest_has_no_time_limit)
{
	assert_int_equal(options_for("").timeout, 300);
	assert_int_equal(options_for("selftest").timeout, 600);
	assert_int_equal(options_for("--shell").timeout, 0);
	assert_int_equal(options_for("--gdb").timeout, 0);
	assert_int_equal(options_for("--shell --timeout 5").timeout, 5);
}

TEST(a_size_is_in_mebibytes_unless_it_says_otherwise)
{
	assert_int_equal(options_for("--mem 1536").machine.ram_mib, 1536);
	assert_int_equal(options_for("--mem 1536M").machine.ram_mib, 1536);
	assert_int_equal(options_for("--mem 4gib").machine.ram_mib, 4096);
}

TEST(a_later_choice_overrides_an_earlier_one_and_lists_grow)
{
	struct options options = options_for("--cores 3 --cores=4 --packages a,b --packages 'c d'");

	assert_int_equal(options.machine.cores, 4);
	assert_int_equal(options.devices.packages->len, 4);
	assert_int_equal(options_for("--file 'a b' --files 'c d'").guest.files->len, 3);
}

TEST(a_list_from_make_is_split_as_a_shell_would)
{
	char **shares = options_for("--list=SHARE_RO=\"'a b' c\"").devices.read_only_shares;

	assert_int_equal(g_strv_length(shares), 2);
	assert_string_equal(shares[0], "a b");
}

TEST(each_boot_of_a_selftest_gets_only_the_flags_that_are_for_it)
{
	char *argv[] = { "selftest", "--faults", "--kernel", "k",   "--scenario=s", "--console-log",
			 "l",	     "--net",	 "--only",   "imc", "--junit=j",    NULL };

	assert_string_equal(g_strjoinv(" ", options_for_each_boot(argv)), "--kernel k --net");
}

TEST(a_word_that_is_no_flag_is_refused)
{
	assert_has(refusal_of("--colour"), "see --help");
	assert_has(refusal_of("--she"), "see --help");
	assert_has(refusal_of("ls"), "unexpected argument 'ls'");
	assert_has(refusal_of("selftest vmlinux"), "goes in --kernel");
}

TEST(a_value_that_would_be_dropped_is_refused)
{
	assert_has(refusal_of("--net=0"), "net takes no value");
	assert_has(refusal_of("--shell=0"), "shell takes no value");
	assert_has(refusal_of("--kexec=0"), "kexec takes no value");
	assert_has(refusal_of("--deep-stop=0"), "deep-stop takes no value");
	assert_has(refusal_of("--verbose=0"), "verbose takes no value");
	assert_has(refusal_of("selftest --faults=0"), "faults takes no value");
	assert_has(refusal_of("selftest --junit a --junit=b"), "--junit is given twice");
	assert_has(refusal_of("--cmd true --cmd=false"), "given twice");
	assert_has(refusal_of("--console-log a --console-log b"), "console-log is given twice");
}

TEST(a_value_of_the_wrong_kind_is_refused)
{
	assert_has(refusal_of("--gdb=0"), "takes a port");
	assert_has(refusal_of("--cores 2x"), "takes a whole number");
	assert_has(refusal_of("--mem lots"), "takes a size");
	assert_has(refusal_of("--engine maybe"), "1 or 0");
	assert_has(refusal_of("--htm-values IBM"), "skiboot or ibm, not 'IBM'");
}

TEST(a_machine_that_does_not_exist_is_refused)
{
	assert_has(refusal_of("--machine powernv8"), "unknown machine 'powernv8'");
	assert_has(refusal_of("--chips 3"), "chips, not 3");
	assert_has(refusal_of("--chips 32"), "chips, not 32");
	assert_has(refusal_of("--cores 0"), "1 to 24 cores");
	assert_has(refusal_of("--cores 25"), "1 to 24 cores");
	assert_has(refusal_of("--machine powernv10 --cores 33"), "1 to 32 cores");
	assert_has(refusal_of("--cores 13 --threads 8"), "1 to 12 big cores");
	assert_has(refusal_of("--threads 3"), "threads, not 3");
	assert_has(refusal_of("--chips 2 --mem 1G"), "it takes 1280M");
}

TEST(flags_that_contradict_each_other_are_refused)
{
	assert_has(refusal_of("--cmd true --shell"), "cannot be used");
	assert_has(refusal_of("--cmd true --payload none"), "cannot be used");
	assert_has(refusal_of("--net --payload none"), "boots no Linux");
	assert_has(refusal_of("--payload none --append a"), "no command line");
	assert_has(refusal_of("--engine 0 --engine-options log=on"), "cannot be used");
	assert_has(refusal_of("--pnor a --catalog b"), "cannot be used");
	assert_has(refusal_of("--root . --packages make"), "cannot be used");
}

TEST(what_the_processor_or_firmware_lacks_is_refused)
{
	assert_has(refusal_of("--deep-stop --machine powernv10"), "needs powernv9");
	assert_has(refusal_of("--deep-stop --threads 8"), "fused cores have no");
	assert_has(refusal_of("--deep-stop --bios skiboot"), "offers no deep");
	assert_has(refusal_of("--htm-values ibm --bios skiboot"), "only its own HTM values");
}

TEST(a_log_may_not_overwrite_the_file_of_another_flag)
{
	put_text("text", "");
	assert_int_equal(symlink("text", "link"), 0);
	assert_has(refusal_of("--disk text --console-log link"), "would overwrite");
	assert_has(refusal_of("--file text --console-log link"), "would overwrite");
	assert_has(refusal_of("--kernel text --console-log link"), "would overwrite");
	assert_has(refusal_of("--scom-trace text --console-log link"), "would overwrite");
	assert_has(refusal_of("--ram-file text --console-log link"), "would overwrite");
}

TEST(a_selftest_refuses_what_it_cannot_use)
{
	assert_has(refusal_of("selftest --cmd=true"), "cannot be used with --cmd");
	assert_has(refusal_of("selftest --payload=none"), "cannot be used with --payload");
	assert_has(refusal_of("selftest --shell"), "cannot be used with --shell");
	assert_has(refusal_of("selftest --kexec"), "cannot be used with --kexec");
	assert_has(refusal_of("selftest --gdb"), "cannot be used with --gdb");
	assert_has(refusal_of("selftest --dry-run"), "cannot be used with --dry-run");
	assert_has(refusal_of("selftest --ram-file=a"), "cannot be used with --ram-file");
	assert_has(refusal_of("selftest --engine 0"), "with --engine 0");
	assert_has(refusal_of("selftest --chips 1 --cores 1"), "two cores or more");
	assert_has(refusal_of("selftest --console-log a"), "a --machine");
	assert_has(refusal_of("selftest --machine powernv9 --faults --scom-trace a"),
		   "makes several");
}

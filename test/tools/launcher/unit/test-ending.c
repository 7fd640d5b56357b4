// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Which lines are a kernel's warning, and the exit status of each ending, with --bisect and without. */
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "ending/ending.h"
#include "rig.h"

#define WARNING "[    1.500000] WARNING: CPU: 0 PID: 1 at a.c:1"
#define PANIC	"[    1.500000] ---[ end Kernel panic - not syncing: why ]---"

static struct console console;

/* Starts a run with these lines. */
#define hear(...)                                                 \
	(console_init(&console, (struct console_setup){ 0 }, -1), \
	 console_hear(&console, __VA_ARGS__))

static int status_with(const char *flags, struct ending ending)
{
	struct options options = options_for(flags);

	return ending_exit_status(&ending, &console, &options,
				  ending_cause_of_failure(&ending, &console, &options, -1));
}

#define assert_statuses(plain, bisecting, ...)                                        \
	do {                                                                          \
		struct ending ending = { __VA_ARGS__ };                               \
		assert_int_equal(status_with("--cmd x", ending), plain);              \
		assert_int_equal(status_with("--cmd x --bisect", ending), bisecting); \
	} while (0)

TEST(for_git_every_failure_of_the_command_is_1)
{
	hear("@hello", "@saved", "@exit 0");
	assert_statuses(0, 0, 0);
	hear("@hello", "@saved", "@exit 125");
	assert_statuses(125, 1, 0);
	hear("@hello", "@saved", "@exit 139");
	assert_statuses(139, 1, 0);
}

TEST(for_git_a_crash_or_a_hang_is_1)
{
	hear(PANIC);
	assert_statuses(125, 1, 0);
	hear("@hello");
	assert_statuses(124, 1, .timed_out = TRUE);
	assert_statuses(125, 1, .checkstop = TRUE, .qemu_status = W_EXITCODE(1, 0));
	hear("@hello", "@saved");
	assert_statuses(125, 1, 0);
}

TEST(for_git_a_failure_of_the_host_or_the_set_up_is_125)
{
	hear("@refuse no driver");
	assert_statuses(125, 125, 0);
	hear("@hello");
	assert_statuses(125, 125, .qemu_status = W_EXITCODE(0, SIGKILL));
	hear("@hello", "@saved", "@exit 1");
	assert_statuses(125, 125, .loss = "disk full");
}

TEST(a_warning_changes_the_status_only_for_git)
{
	hear("@hello", "@warning BUG: KASAN: x", "@warning BUG: later", "@saved", "@exit 0");
	assert_string_equal(console.messages.warning, "BUG: KASAN: x");
	assert_statuses(0, 1, 0);
	hear("@hello", "@warning BUG: in init", "@refuse the module failed");
	assert_statuses(125, 1, 0);
}

TEST(the_console_tells_of_a_warning_that_no_session_could_report)
{
	hear(WARNING, "@hello");
	assert_string_equal(console.messages.warning, "WARNING: CPU: 0 PID: 1 at a.c:1");
	hear("@hello", "@saved", "@exit 0", "[    1.500000][    T1] UBSAN: at power-off");
	assert_string_equal(console.messages.warning, "UBSAN: at power-off");
	hear("@hello", WARNING, "@hello");
	assert_non_null(console.messages.warning);
	hear("@hello", "@init", WARNING);
	assert_non_null(console.messages.warning);
}

TEST(a_panic_that_a_crash_kernel_follows_is_bad_unless_it_was_announced)
{
	const char *panic = "[    1.500000] Kernel panic - not syncing: sysrq triggered crash";

	hear("@hello", panic, "@hello", "@saved", "@exit 0");
	assert_statuses(0, 1, 0);
	hear("@hello", "@leaving", panic, "@hello", "@saved", "@exit 0");
	assert_statuses(0, 0, 0);
	hear("@hello", "@leaving", "@hello", panic, "@hello", "@saved", "@exit 0");
	assert_statuses(0, 1, 0);
	hear("@hello", panic, "@saved", "@exit 0");
	assert_statuses(0, 0, 0);
}

TEST(the_words_of_a_program_or_a_firmware_are_no_warning)
{
	hear("@hello", WARNING, "@saved", "@hello", WARNING, "@leaving", "@hello", "@saved");
	assert_null(console.messages.warning);
	hear("WARNING: of an init", "[    0.047653425,4] WARNING: of skiboot",
	     "[    1.500000] a: loading out-of-tree module taints kernel.", "[    1.5] DEBUG: x");
	assert_null(console.messages.warning);
}

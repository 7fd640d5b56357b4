// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* What the launcher concludes from the console: where text goes, panics, power-offs and resets. */
#include <string.h>

#include "rig.h"

#define PANIC	   "[    1.5] ---[ end Kernel panic - not syncing: why ]---"
#define GENERIC	   "[    0.047653425,5] PLAT: Detected generic platform"
#define POWER_DOWN "[    6.245920] reboot: Power down"
#define SECOND	   G_TIME_SPAN_SECOND

static struct console console;

#define hear(...) console_hear(&console, __VA_ARGS__)

#define start(...) start_with((struct console_setup){ __VA_ARGS__ })
static void start_with(struct console_setup setup)
{
	console_init(&console, setup, -1);
	console.err = outlet_new(-1); /* apart from the output, wherever the test's own goes */
}

static const char *tail(void)
{
	console_show_tail(&console);
	return console.err.waiting->str;
}

static gboolean is_panic_at(gint64 now, guint64 beats)
{
	return messages_confirm_panic(&console.messages, now, TRUE, beats);
}

TEST(messages_show_only_at_a_shell_or_on_request)
{
	start();
	hear("booting", "@hello", "@shell", "prompt\r", "@exit 0", "ending");
	assert_string_equal(console.out.waiting->str, "prompt\r\n");
	assert_string_equal(console.err.waiting->str, "");
	start(.is_verbose = TRUE);
	hear("booting\r");
	assert_string_equal(console.err.waiting->str, "booting\n");
}

TEST(the_init_of_a_disk_has_the_console_and_may_reboot_without_a_word)
{
	start(.caches_writes = TRUE);
	console.out = outlet_new(-1);
	hear("booting", "@hello", "@init", "login:\r", "@hello", "booting");
	assert_string_equal(console.out.waiting->str, "login:\n");
	assert_null(console.refusal);
	hear("@hello");
	assert_non_null(console.refusal);
}

TEST(every_byte_of_a_payload_is_its_output)
{
	start(.is_payload = TRUE);
	hear("\xf5\xf9\xf9\xf9");
	assert_string_equal(console.out.waiting->str, "\xf5\xf9\xf9\xf9\n");
}

TEST(a_hello_is_answered_with_the_number_of_boots)
{
	start();
	hear("@hello", "@hello");
	assert_string_equal(console.guest_input.waiting->str, "\n" WIRE_ANSWER "2 0 0\n");
}

TEST(the_tail_has_the_last_fifty_lines_and_an_unfinished_one_counts)
{
	start();
	for (int i = 1; i <= 60; i++)
		hear(g_strdup_printf("line %d", i));
	console_receive(&console, "last", 4);
	assert_has(tail(), "with:\n  line 12\n");
	assert_has(console.err.waiting->str, "  line 60\n  last\n");
}

TEST(the_tail_has_nothing_of_a_boot_that_went_well)
{
	start();
	hear("an old boot message", "@hello");
	assert_string_equal(tail(), "");
}

TEST(a_panic_is_sure_after_two_seconds_with_no_beat)
{
	start();
	hear("@hello", PANIC);
	assert_false(is_panic_at(1 * SECOND, 5));
	assert_false(is_panic_at(3 * SECOND, 5));
	assert_true(is_panic_at(3 * SECOND + 1, 5));
	assert_string_equal(console.messages.panic, "why");
}

TEST(the_words_of_a_panic_are_only_text_if_the_guest_lives_on)
{
	start();
	hear("@hello", "@shell", PANIC);
	assert_false(is_panic_at(1 * SECOND, 5));
	assert_false(is_panic_at(9 * SECOND, 6));
	assert_false(is_panic_at(99 * SECOND, 6));
	assert_null(console.messages.panic);
	hear(PANIC, "@exit 0");
	assert_null(console.messages.panic);
}

TEST(before_the_guest_has_a_pulse_only_a_firmwares_backtrace_is_awaited)
{
	start();
	hear(PANIC);
	assert_true(messages_confirm_panic(&console.messages, SECOND, FALSE, 0));
	start();
	hear("[    0.2,0] Aborting!");
	assert_false(messages_confirm_panic(&console.messages, SECOND, FALSE, 0));
}

TEST(the_reboot_after_an_abort_does_not_push_it_out_of_the_tail)
{
	start();
	hear("[    0.1,3] Fatal TRAP at 0000000030029c04");
	for (int i = 0; i < 100; i++)
		hear("rebooting");
	assert_true(console.messages.is_firmware_panic);
	assert_string_equal(console.messages.panic, "Fatal TRAP at 0000000030029c04");
	assert_has(tail(), "0.1,3] Fatal TRAP");
}

TEST(the_launcher_powers_off_only_for_a_skiboot_that_cannot)
{
	start();
	hear(GENERIC, "@hello", "@saved", "@exit 7", POWER_DOWN);
	assert_true(console.wants_power_off);
	assert_int_equal(console.exit_status, 7);
	start();
	hear("@hello", GENERIC, "@saved", "@exit 7", POWER_DOWN);
	assert_false(console.wants_power_off);
}

TEST(text_that_looks_like_a_power_off_ends_no_command)
{
	start();
	hear(GENERIC, "@hello", POWER_DOWN);
	assert_false(console.wants_power_off);
}

TEST(a_reset_that_skips_the_saving_fails_a_run_with_cached_writes)
{
	start(.caches_writes = TRUE);
	hear("@hello", "@saved", "@hello", "@leaving", "@hello");
	assert_null(console.refusal);
	hear("@hello", "@refuse a later reason");
	assert_has(console.refusal ?: "", "restarted without saving");
}

TEST(output_that_is_not_in_the_window_fails_the_run)
{
	start();
	hear("@hello", "@output 245 1 1");
	assert_has(console.refusal ?: "", "output was lost");
}

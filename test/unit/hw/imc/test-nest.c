// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The nest calls, and the control block through which they command. */
#include "deadline.h"
#include "fake-microcode.h"
#include "fake-processor.h"
#include "fake-ram.h"
#include "imc-rig.h"

enum {
	NO_COMMAND,
	RESUME,
	PAUSE,
	CLEAR
};

#define assert_command(chip, command) \
	assert_int_equal(fake_nest_get(chip, FAKE_NEST_COMMAND), command)

static void boot_with_status(const struct fake_machine *machine, uint64_t status)
{
	boot(machine);
	for_each_fake_chip(chip)
		fake_nest_set(chip->id, FAKE_NEST_STATUS, status);
	assert_true(host_start_imc());
	for_each_fake_chip(chip)
		fake_nest_set(chip->id, FAKE_NEST_COMMAND, NO_COMMAND);
}

TEST(init_does_nothing_whatever_the_address)
{
	boot_with_status(machines, 1);
	assert_init(NEST, 0, PIR, SUCCESS);
	assert_init(NEST, FAKE_FIRMWARE_BASE + 1, PIR, SUCCESS);
	assert_command(CHIP, NO_COMMAND);
	assert_accesses(0);
}

TEST(start_and_stop_write_only_the_command_word_of_the_pirs_chip)
{
	for_each_item(machine, machines) {
		for (uint64_t status = 1; status <= 2; status++) {
			boot_with_status(machine, status);
			assert_start(NEST, PIR, SUCCESS);
			assert_command(CHIP, RESUME);
			assert_stop(NEST, 0x85f, SUCCESS);
			assert_command(CHIP, PAUSE);

			assert_command(0, NO_COMMAND);
			assert_int_equal(fake_nest_get(CHIP, FAKE_NEST_STATUS), status);
			assert_int_equal(fake_nest_get(CHIP, FAKE_NEST_SPEED) |
						 fake_nest_get(CHIP, FAKE_NEST_VECTOR) |
						 fake_nest_get(CHIP, FAKE_NEST_MODE),
					 0);
			assert_accesses(0);
		}
	}
}

TEST(with_dead_microcode_start_fails_unwritten_and_stop_succeeds)
{
	static const uint64_t dead[] = { 0, 3, 4, 5, 1ul << 56, 1ul << 32 | 1, UINT64_MAX };

	for_each_item(status, dead) {
		boot_with_status(machines, *status);
		assert_start(NEST, PIR, HARDWARE);
		assert_command(CHIP, NO_COMMAND);
		assert_stop(NEST, PIR, SUCCESS);
	}
}

TEST(start_goes_by_the_status_of_its_own_chip_at_the_time)
{
	boot_with_status(machines, 1);
	fake_nest_set(CHIP, FAKE_NEST_STATUS, 4);
	assert_start(NEST, PIR, HARDWARE);
	assert_start(NEST, 0, SUCCESS);
	fake_nest_set(CHIP, FAKE_NEST_STATUS, 2);
	assert_start(NEST, PIR, SUCCESS);
}

TEST(low_memory_is_never_taken_for_a_homer)
{
	boot(&(struct fake_machine){ .pvr = FAKE_POWER9, .chips_without_homer = 1 });
	fake_ram_store(0x1bfc00, 1);
	assert_start(NEST, 0, HARDWARE);
	assert_stop(NEST, 0, SUCCESS);
	assert_int_equal(timc_stop_all(), SUCCESS);
	assert_int_equal(fake_ram_pointers_taken(), 0);
}

TEST(boot_pauses_every_live_chip_and_names_a_dead_one)
{
	fake_machine_build(&(struct fake_machine){ .pvr = FAKE_POWER10, .chips = 7 });
	fake_nest_set(0, FAKE_NEST_STATUS, 1);
	fake_nest_set(2, FAKE_NEST_STATUS, 2);
	assert_true(host_start_imc());
	assert_command(0, PAUSE);
	assert_command(2, PAUSE);
	assert_true(fake_log_contains("chip 1 "));
	assert_int_equal(fake_log_count(LOG_LEVEL_INFO), 1);
	assert_int_equal(fake_log_count(LOG_LEVEL_ERROR), 0);
}

TEST(stop_all_pauses_every_chip)
{
	boot_with_status(machines, 1);
	assert_start(NEST, 0, SUCCESS);
	assert_start(NEST, PIR, SUCCESS);
	assert_int_equal(timc_stop_all(), SUCCESS);
	assert_command(0, PAUSE);
	assert_command(CHIP, PAUSE);
}

static void boot_with_microcode_from(uint64_t start_at)
{
	fake_machine_build(&(struct fake_machine){ .pvr = FAKE_POWER9 });
	fake_microcode_run(0, start_at);
	assert_true(host_start_imc());
}

TEST(boot_sleeps_until_late_microcode_has_started_and_then_pauses_it)
{
	boot_with_microcode_from(MSECS(150));
	assert_in_range(fake_timebase_peek(), MSECS(150), MSECS(155));
	assert_in_range(fake_time_asleep(), MSECS(145), MSECS(155));
	assert_int_equal(fake_log_count(LOG_LEVEL_WARNING), 0);
	delay(MSECS(1));
	assert_int_equal(fake_nest_get(0, FAKE_NEST_STATUS), PAUSE);
}

TEST(boot_waits_200_ms_in_all_for_microcode_that_never_starts)
{
	fake_machine_build(&(struct fake_machine){ .pvr = FAKE_POWER9, .chips = 0xff });
	assert_true(host_start_imc());
	assert_in_range(fake_timebase_peek(), MSECS(200), MSECS(205));
	assert_int_equal(fake_log_count(LOG_LEVEL_WARNING), 8);
}

TEST(boot_does_not_sleep_for_microcode_that_has_started)
{
	boot_with_microcode_from(0);
	assert_int_equal(fake_time_asleep(), 0);
}

TEST(the_later_of_two_commands_takes_effect_however_soon_it_follows)
{
	for (uint64_t gap = 0; gap < USECS(1200); gap += USECS(10)) {
		boot_with_microcode_from(0);
		delay(gap);
		assert_start(NEST, 0, SUCCESS);
		delay(MSECS(1));
		assert_int_equal(fake_nest_get(0, FAKE_NEST_STATUS), RESUME);

		assert_stop(NEST, 0, SUCCESS);
		assert_start(NEST, 0, SUCCESS);
		delay(gap);
		assert_stop(NEST, 0, SUCCESS);
		delay(MSECS(1));
		assert_int_equal(fake_nest_get(0, FAKE_NEST_STATUS), PAUSE);
	}
}

TEST(start_resumes_microcode_that_set_itself_up_again_while_paused)
{
	boot_with_microcode_from(0);
	delay(MSECS(1));
	fake_microcode_set_up_again();
	delay(MSECS(20));
	assert_int_equal(fake_nest_get(0, FAKE_NEST_STATUS), 0);
	assert_start(NEST, 0, SUCCESS);
	delay(MSECS(1));
	assert_int_equal(fake_nest_get(0, FAKE_NEST_STATUS), RESUME);
}

TEST(stop_lets_the_microcode_finish_its_set_up_first)
{
	boot_with_microcode_from(0);
	assert_start(NEST, 0, SUCCESS);
	delay(MSECS(1));
	fake_microcode_set_up_again();
	assert_stop(NEST, 0, SUCCESS);
	delay(MSECS(10));
	assert_false(fake_microcode_is_half_set_up());
	assert_int_equal(fake_nest_get(0, FAKE_NEST_STATUS), PAUSE);
}

TEST(start_lets_the_microcode_finish_its_set_up_first)
{
	boot_with_microcode_from(0);
	assert_start(NEST, 0, SUCCESS);
	delay(MSECS(1));
	fake_microcode_set_up_again();
	assert_start(NEST, 0, SUCCESS);
	assert_int_not_equal(fake_nest_get(0, FAKE_NEST_STATUS), 0);
}

TEST(stop_waits_for_a_set_up_that_a_pending_command_will_begin)
{
	boot_with_microcode_from(0);
	delay(MSECS(1));
	fake_nest_set(0, FAKE_NEST_COMMAND, CLEAR);
	assert_stop(NEST, 0, SUCCESS);
	delay(MSECS(10));
	assert_false(fake_microcode_is_half_set_up());
	assert_int_equal(fake_nest_get(0, FAKE_NEST_STATUS), PAUSE);
}

TEST(stop_waits_10_ms_for_a_status_and_then_pauses_all_the_same)
{
	uint64_t start;

	boot_with_status(machines, 1);
	fake_nest_set(CHIP, FAKE_NEST_STATUS, 0);
	start = fake_timebase_peek();
	assert_stop(NEST, PIR, SUCCESS);
	assert_in_range(fake_timebase_peek() - start, MSECS(10), MSECS(11));
	assert_command(CHIP, PAUSE);
}

TEST(microcode_that_missed_the_boot_is_paused_only_once_it_shows_a_status)
{
	boot_with_microcode_from(MSECS(300));
	assert_stop(NEST, 0, SUCCESS);
	assert_in_range(fake_timebase_peek(), MSECS(200), MSECS(205));
	delay(MSECS(100));
	assert_stop(NEST, 0, SUCCESS);
	delay(MSECS(1));
	assert_false(fake_microcode_is_half_set_up());
	assert_int_equal(fake_nest_get(0, FAKE_NEST_STATUS), PAUSE);
}

TEST(a_command_waits_5_ms_for_stalled_microcode_and_not_at_all_behind_its_like)
{
	uint64_t start;

	boot_with_status(machines, 1);
	start = fake_timebase_peek();
	assert_start(NEST, PIR, SUCCESS);
	assert_start(NEST, PIR, SUCCESS);
	assert_in_range(fake_timebase_peek() - start, 0, USECS(100));
	assert_stop(NEST, PIR, SUCCESS);
	assert_in_range(fake_timebase_peek() - start, MSECS(5), MSECS(6));
	assert_command(CHIP, PAUSE);
}

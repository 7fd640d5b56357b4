// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The nest microcode, the traffic that it counts, and the options for it. */
#include "rig.h"

#define MIB	       0x100000ul
#define HOMER(chip)    ((chip)*RAM_SIZE / 2 + 4 * MIB)
#define AREA(chip)     (HOMER(chip) + 0x180000)
#define STATUS(chip)   (HOMER(chip) + 0x1bfc00)
#define COMMAND(chip)  (STATUS(chip) + 0x08)
#define SPEED	       (STATUS(0) + 0x10)
#define VECTOR(chip)   (STATUS(chip) + 0x18)
#define MODE	       (STATUS(0) + 0x20)
#define MODE_IN_EFFECT (STATUS(0) + 0x28)

enum {
	RESUME = 1,
	PAUSE,
	CLEAR
};

static const struct generation *current;
static struct thread *thread;

static void boot(const struct generation *generation, const char *option)
{
	power_on(generation);
	current = generation;
	assert_true(!option || options_take(&machine.options, option));
	thread = add_thread(0);
	for (unsigned int chip = 0; chip < 2; chip++)
		write_scom(chip, generation->homer_bar, HOMER(chip));
}

static uint64_t status_after(uint64_t word, uint64_t value)
{
	poke(word, value);
	nest_poll(thread);
	return peek(STATUS(0));
}

static uint64_t status_after_us(uint64_t microseconds)
{
	timebase += microseconds * 512;
	nest_poll(thread);
	return peek(STATUS(0));
}

static void stream(uint64_t start, uint64_t size, enum direction direction)
{
	for (uint64_t done = 0; done < size; done += 32)
		traffic_access(thread, start + done, direction, HOST_USER);
	nest_poll(thread);
}

/* As a user of perf would work it out. */
static uint64_t bytes(unsigned int chip, enum direction direction)
{
	static const uint16_t offsets[2][DIRECTIONS][4] = {
		{ { 0xd0, 0xf0, 0x50, 0x70 }, { 0xd8, 0xf8, 0x58, 0x78 } },
		{ { 0x10, 0x30, 0x90, 0xb0 }, { 0x18, 0x38, 0x98, 0xd0 } },
	};
	uint64_t counts = 0;

	for_each_item(offset, offsets[current != POWER9][direction])
		counts += peek(AREA(chip) + *offset);
	if (current == POWER9)
		return counts * 256 * 64;
	return counts * 4096 * (direction == READ ? 128 : 64);
}

TEST(the_microcode_starts_by_itself_with_its_default_vector)
{
	boot(POWER9, NULL);
	assert_int_equal(peek(STATUS(1)), 1);
	assert_int_equal(peek(VECTOR(1)), 0xffff8073f007e000);
	boot(POWER10, NULL);
	assert_int_equal(peek(STATUS(1)), 1);
	/* The fabric and all eight memory channels. */
	assert_int_equal(peek(VECTOR(1)) >> 55, 0x1ff);
}

TEST(a_command_is_taken_cleared_and_kept_to_its_chip)
{
	boot(POWER9, NULL);
	assert_int_equal(status_after(COMMAND(0), PAUSE), 2);
	assert_int_equal(peek(COMMAND(0)), 0);
	assert_int_equal(peek(STATUS(1)), 1);
	assert_true(nest_poll(thread));
	poke(COMMAND(1), PAUSE);
	assert_false(nest_poll(thread));
	assert_int_equal(status_after(COMMAND(0), RESUME), 1);
}

TEST(an_unknown_command_stays_in_the_word_and_pauses_only_a_power10)
{
	for_each_item(generation, generations) {
		boot(generation, NULL);
		assert_int_equal(status_after(COMMAND(0), 4), generation == POWER9 ? 1 : 2);
		assert_int_equal(peek(COMMAND(0)), 4);
		assert_int_equal(status_after(COMMAND(0), RESUME), 1);
	}
}

TEST(a_bad_speed_or_mode_shows_in_the_status_and_stops_the_count)
{
	boot(POWER9, NULL);
	assert_int_equal(status_after(SPEED, 12), 3);
	stream(0, MIB, READ);
	status_after(SPEED, 11);
	assert_int_equal(status_after(COMMAND(0), RESUME), 1);
	assert_int_equal(status_after(MODE, 2), 4);
	assert_int_equal(status_after(COMMAND(0), RESUME), 4);
	stream(MIB, MIB, READ);
	assert_int_equal(peek(MODE_IN_EFFECT), 0);
	status_after(MODE, 1);
	assert_int_equal(status_after(COMMAND(0), RESUME), 1);
	assert_int_equal(peek(MODE_IN_EFFECT), 1);
	stream(2 * MIB, MIB, READ);
	assert_int_equal(bytes(0, READ), 0);
}

static void assert_waits_for_resume(void)
{
	assert_int_equal(status_after_us(1000000), 0);
	stream(0, MIB, READ);
	assert_int_equal(status_after(COMMAND(0), RESUME), 1);
	stream(MIB, MIB, READ);
	assert_int_equal(bytes(0, READ), MIB);
}

TEST(a_set_up_while_paused_leaves_the_status_at_0_until_resume)
{
	boot(POWER9, NULL);
	status_after(COMMAND(0), PAUSE);
	status_after(SPEED, 1);
	assert_waits_for_resume();

	boot(POWER9, NULL);
	status_after(COMMAND(0), PAUSE);
	status_after(VECTOR(0), UINT64_MAX);
	assert_waits_for_resume();

	boot(POWER9, NULL);
	status_after(MODE, 2);
	status_after(MODE, 0);
	assert_waits_for_resume();
}

TEST(a_new_speed_zeroes_the_counters_and_takes_the_generations_time_to_set_up)
{
	for_each_item(generation, generations) {
		boot(generation, NULL);
		stream(0, MIB, READ);
		assert_int_equal(status_after(SPEED, 1), 0);
		assert_int_equal(bytes(0, READ), 0);
		assert_int_equal(status_after_us(generation == POWER9 ? 1999 : 7999), 0);
		assert_int_equal(status_after_us(1), 1);
	}
}

TEST(a_new_mode_keeps_the_counters_and_goes_back_to_a_pause_even_after_a_resume)
{
	boot(POWER9, NULL);
	stream(0, MIB, READ);
	status_after(COMMAND(0), PAUSE);
	assert_int_equal(status_after(MODE, 1), 0);
	assert_int_equal(status_after(COMMAND(0), RESUME), 1);
	assert_int_equal(status_after_us(2000), 2);
	assert_int_equal(peek(MODE_IN_EFFECT), 1);
	assert_int_equal(bytes(0, READ), MIB);
}

TEST(a_pause_during_a_set_up_loses_the_counts_until_the_next_set_up)
{
	boot(POWER9, NULL);
	status_after(SPEED, 1);
	assert_int_equal(status_after(COMMAND(0), PAUSE), 2);
	assert_reported("pause-during-set-up");
	status_after(COMMAND(0), RESUME);
	assert_int_equal(status_after_us(2000), 1);
	stream(0, MIB, READ);
	assert_int_equal(bytes(0, READ), 0);

	status_after(SPEED, 0);
	timebase += 2 * 512000ul;
	status_after(COMMAND(0), PAUSE);
	status_after(COMMAND(0), RESUME);
	stream(MIB, MIB, READ);
	assert_int_equal(bytes(0, READ), MIB);
	assert_silent();
}

TEST(a_pause_keeps_the_counts_and_adds_none)
{
	boot(POWER9, NULL);
	stream(0, MIB, READ);
	status_after(COMMAND(0), PAUSE);
	stream(MIB, MIB, READ);
	status_after(COMMAND(0), RESUME);
	stream(2 * MIB, MIB, READ);
	assert_int_equal(bytes(0, READ), 2 * MIB);
}

TEST(a_clear_zeroes_the_counts_remainders_and_all_and_restarts)
{
	boot(POWER10, NULL);
	stream(0, 3 * MIB + MIB / 4, READ);
	status_after(COMMAND(0), PAUSE);
	assert_int_equal(status_after(COMMAND(0), CLEAR), 0);
	assert_int_equal(status_after_us(8000), 1);
	assert_int_not_equal(peek(VECTOR(0)), 0);
	stream(4 * MIB, 2 * MIB + MIB / 4, READ);
	assert_int_equal(bytes(0, READ), 2 * MIB);
}

TEST(traffic_is_charged_to_its_owner_with_reads_and_writes_apart)
{
	for_each_item(generation, generations) {
		boot(generation, NULL);
		stream(RAM_SIZE / 2 - 2 * MIB, 6 * MIB, READ);
		stream(RAM_SIZE - MIB, 2 * MIB, WRITE);
		stream(0, 3 * MIB, WRITE);
		assert_int_equal(bytes(0, READ), 2 * MIB);
		assert_int_equal(bytes(1, READ), 4 * MIB);
		assert_int_equal(bytes(0, WRITE), 3 * MIB);
		assert_int_equal(bytes(1, WRITE), MIB);
	}
}

TEST(what_fits_in_the_cache_reaches_memory_once_in_each_direction)
{
	boot(POWER9, NULL);
	for (int pass = 0; pass < 2; pass++) {
		stream(0, 4 * MIB, READ);
		stream(0, 4 * MIB, WRITE);
	}
	assert_int_equal(bytes(0, READ), 4 * MIB);
	assert_int_equal(bytes(0, WRITE), 4 * MIB);
}

TEST(what_overflows_the_cache_reaches_memory_on_every_pass)
{
	boot(POWER9, NULL);
	stream(0, 8 * MIB, READ);
	stream(0, 8 * MIB, READ);
	assert_int_equal(bytes(0, READ), 16 * MIB);
}

TEST(streams_with_the_same_alignment_do_not_evict_each_other)
{
	boot(POWER9, "cache-size=64K");
	for (uint64_t at = 0; at < MIB; at += 8)
		for (int array = 0; array < 8; array++)
			traffic_access(thread, array * MIB + at, READ, HOST_USER);
	nest_poll(thread);
	assert_int_equal(bytes(0, READ), 8 * MIB);
}

static uint64_t mba_bytes(enum direction direction)
{
	uint64_t counts = 0;

	for (int i = 0; i < 8; i++)
		counts +=
			peek(AREA(0) + (i < 4 ? 0x448 : 0x558) + i % 4 * 0x18ul + 8ul * direction);
	return counts * 64;
}

TEST(a_full_set_gives_up_the_line_that_was_least_recently_used)
{
	static const int lines[] = {
		0, 1, 0, 2, 0, 1
	}; /* the second 1 misses again, and no 0 does */

	boot(POWER9, "cache-ways=2");
	for_each_item(line, lines)
		stream(*line * 2 * MIB, 1, READ);
	assert_int_equal(mba_bytes(READ), 4 * 128);
}

TEST(each_family_of_counters_sees_all_traffic_whichever_units_a_chip_has)
{
	/* All units; only mcs3 with mba2 and mba7; and on POWER10, one channel of controller 2. */
	static const char *const vectors[] = { NULL, "vector=0:0x0810800000000000" };

	for_each_item(vector, vectors) {
		boot(POWER9, *vector);
		stream(0, 3 * MIB, READ);
		stream(3 * MIB, MIB, WRITE);
		assert_int_equal(bytes(0, READ), 3 * MIB);
		assert_int_equal(mba_bytes(READ), 3 * MIB);
		assert_int_equal(bytes(0, WRITE), MIB);
		assert_int_equal(mba_bytes(WRITE), MIB);
	}
	assert_int_equal(peek(AREA(0) + 0x70) * 256 * 64, 3 * MIB);
	assert_int_equal(peek(AREA(0) + 0x478) * 64, 3 * MIB / 2);
	boot(POWER10, "vector=0:0x0200000000000000");
	stream(0, 3 * MIB, READ);
	assert_int_equal(peek(AREA(0) + 0x90) * 4096 * 128, 3 * MIB);
}

TEST(the_fabric_clock_counts_two_gigahertz_while_the_nest_runs)
{
	boot(POWER9, NULL);
	timebase += 512000000;
	status_after(COMMAND(0), PAUSE);
	timebase += 512000000;
	status_after(COMMAND(0), RESUME);
	nest_poll(thread);
	assert_int_equal(peek(AREA(0) + 0x80) * 256, 2000000000);
}

TEST(real_postings_come_once_in_each_familys_period)
{
	boot(POWER9, "posting=real");
	stream(0, MIB, READ);
	status_after_us(999);
	assert_true(is_zero(AREA(0), 0x1000));
	status_after_us(1);
	assert_int_equal(bytes(0, READ), MIB);
	assert_int_equal(peek(AREA(0) + 0x80), 2000000 / 256);
	status_after_us(2999);
	assert_int_equal(mba_bytes(READ), 0);
	status_after_us(1);
	assert_int_equal(mba_bytes(READ), MIB);

	boot(POWER10, "posting=real");
	stream(0, MIB, READ);
	status_after_us(3999);
	assert_true(is_zero(AREA(0), 0x1000));
	status_after_us(1);
	assert_int_equal(bytes(0, READ), MIB);

	assert_true(options_take(&machine.options, "posting=real:10"));
	stream(MIB, MIB, READ);
	status_after_us(39999);
	assert_int_equal(bytes(0, READ), MIB);
	status_after_us(1);
	assert_int_equal(bytes(0, READ), 2 * MIB);
}

TEST(only_the_first_real_posting_after_a_pause_is_stale)
{
	const uint64_t stale = 4 * 0xfffful * 256 * 64;

	boot(POWER9, "posting=real");
	status_after(COMMAND(0), PAUSE);
	status_after_us(1000000);
	status_after(COMMAND(0), RESUME);
	status_after_us(999);
	assert_int_equal(bytes(0, WRITE), 0);
	status_after_us(1);
	assert_int_equal(bytes(0, WRITE), stale);
	stream(0, MIB, WRITE);
	status_after_us(4000);
	assert_int_equal(bytes(0, WRITE), stale + MIB);
	assert_int_equal(mba_bytes(WRITE), MIB);
}

TEST(a_late_microcode_starts_when_its_time_has_come)
{
	boot(POWER10, "late=0:20");
	timebase += 19 * 512000ul;
	assert_int_equal(status_after(SPEED, 0), 0);
	timebase += 512000;
	assert_int_equal(status_after(SPEED, 0), 1);
}

TEST(a_dying_microcode_counts_for_its_time_and_then_only_looks_alive)
{
	boot(POWER9, "dies=0:20");
	timebase += 512000000;
	status_after(COMMAND(0), RESUME);
	stream(0, MIB, READ);
	timebase += 20 * 512000ul;
	nest_poll(thread);
	assert_reported("the microcode dies");
	assert_true(nest_poll(thread)); /* the cores still need the accesses */
	stream(MIB, MIB, READ);
	assert_int_equal(status_after(COMMAND(0), PAUSE), 1);
	assert_int_equal(peek(COMMAND(0)), PAUSE);
	assert_int_equal(bytes(0, READ), MIB);
}

TEST(a_cache_must_have_a_power_of_two_of_sets)
{
	boot(POWER9, "cache-size=10M");
	assert_false(options_check(&machine.options));
	assert_reported("power of two");
	assert_true(options_take(&machine.options, "cache-ways=20") &&
		    options_check(&machine.options));
}

TEST(a_write_miss_is_no_read)
{
	boot(POWER9, NULL);
	stream(0, MIB, WRITE);
	stream(0, MIB, READ);
	assert_int_equal(bytes(0, WRITE), MIB);
	assert_int_equal(bytes(0, READ), 0);
}

TEST(a_homer_that_is_absent_or_outside_ram_starts_nothing)
{
	power_on(POWER9);
	thread = add_thread(0);
	write_scom(0, POWER9->homer_bar, 0);
	assert_silent();
	write_scom(0, POWER9->homer_bar, RAM_SIZE - MIB);
	assert_reported("not in RAM");
	write_scom(0, POWER9->homer_bar, UINT64_MAX);
	assert_reported("not in RAM");
	assert_false(nest_poll(thread));
	assert_true(is_zero(0, RAM_SIZE));
}

TEST(after_a_reset_the_microcode_leaves_its_old_homer_alone)
{
	boot(POWER9, NULL);
	machine_reset_thread(&machine, thread, 0);
	stream(0, MIB, READ);
	status_after(COMMAND(0), PAUSE);
	assert_int_equal(peek(COMMAND(0)), PAUSE);
	assert_int_equal(bytes(0, READ), 0);
}

TEST(a_vector_can_be_set_for_one_chip)
{
	boot(POWER9, "vector=1:0x8000000000000001");
	assert_int_equal(peek(VECTOR(1)), 0x8000000000000001);
	assert_int_equal(peek(VECTOR(0)), 0xffff8073f007e000);
}

TEST(a_dead_or_faulty_microcode_takes_no_command_and_counts_nothing)
{
	for (int faulty = 0; faulty < 2; faulty++) {
		boot(POWER9, faulty ? "faulty=0" : "dead=0");
		assert_int_equal(status_after(COMMAND(0), RESUME), faulty ? 3 : 0);
		assert_int_equal(peek(COMMAND(0)), RESUME);
		stream(RAM_SIZE / 2 - MIB, 2 * MIB, READ);
		assert_int_equal(bytes(0, READ), 0);
		assert_int_equal(bytes(1, READ), MIB);
	}
}

TEST(the_log_shows_commands_until_it_is_turned_off)
{
	boot(POWER9, NULL);
	assert_true(options_take(&machine.options, "log=on"));
	status_after(COMMAND(1), PAUSE);
	assert_reported("chip 1 nest: command pause");
	assert_true(options_take(&machine.options, "log=off"));
	status_after(COMMAND(1), RESUME);
	assert_silent();
}

TEST(a_bad_option_is_named_and_changes_nothing)
{
	static const char *const bad[] = {
		"colour=red",
		"log",
		"log=yes",
		"logs=on",
		"posting=late",
		"posting=real:0",
		"posting=real:1001",
		"dead=",
		"dead=16",
		"dead=-1",
		"faulty=1x",
		"vector=",
		"vector=0",
		"vector=0:12",
		"vector=0:0x",
		"vector=16:0x1",
		"vector=0:0x1g",
		"vector=0:0x0x1",
		"vector=0:0x10000000000000000",
		"late=0",
		"late=16:1",
		"dies=0:0",
		"cache-size=4",
		"cache-size=1K",
		"cache-size=1G",
		"cache-ways=0",
		"fail-scom=0:0",
		"fail-scom=0:32:any",
		"fail-scom=0:0:ldbar",
		"fail-scom=0:0:any:0",
		"fail-scom=0:0:any:3-2",
		"fail-scom=0:0:any:1:sad",
	};
	static const struct options untouched;

	power_on(POWER9);
	for_each_item(option, bad) {
		assert_false(options_take(&machine.options, *option));
		assert_reported(*option);
		assert_memory_equal(&machine.options, &untouched, sizeof(untouched));
	}
}

TEST(an_option_that_contradicts_an_earlier_one_is_refused)
{
	static const char *const pairs[][2] = {
		{ "dead=0", "faulty=0" },
		{ "vector=0:0x1", "vector=0:0x2" },
		{ "late=0:1", "late=0:2" },
		{ "dies=0:1", "dies=0:2" },
	};

	power_on(POWER9);
	for_each_item(pair, pairs) {
		assert_true(options_take(&machine.options, (*pair)[0]));
		assert_true(options_take(&machine.options, (*pair)[0]));
		assert_false(options_take(&machine.options, (*pair)[1]));
		assert_reported((*pair)[1]);
	}
}

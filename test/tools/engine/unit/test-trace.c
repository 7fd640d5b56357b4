// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Trace records, as Linux reads them. */
#include "rig.h"

#define PERIOD		   (250ul * 16)
#define RECORDS		   (RING_SIZE / 64)
#define WORD(record, word) peek(RING + (record)*64ul + (word)*8ul)

static struct thread *thread;

static void start_tracing(const struct generation *generation, uint64_t setting)
{
	power_on(generation);
	thread = add_thread(0);
	write_core(0, TRACE, setting ?: generation->trace_setting);
	start_core(0, PAGE(0));
	thread_write_ldbar(thread, LDBAR_TRACING | RING);
}

/* The thread runs at @address for @ticks of the timebase, in @looks steps. */
static void run(uint64_t address, uint64_t ticks, uint64_t looks)
{
	for (uint64_t i = 0; i < looks; i++) {
		timebase += ticks / looks;
		thread_tick(thread, HOST_USER, address);
	}
}

static uint64_t records_that_linux_takes(void)
{
	uint64_t count = 0;

	for (uint64_t last = 0; count < RECORDS && WORD(count, 0) > last &&
				WORD(count, 7) == (WORD(count, 0) & 0x3ffffffffff);
	     count++)
		last = WORD(count, 0);
	return count;
}

TEST(a_record_holds_the_time_the_address_and_the_level)
{
	static const uint8_t first_bytes[] = {
		[GUEST_KERNEL] = 0x00, [GUEST_USER] = 0x40, [HOST_KERNEL] = 0x80, [HOST_USER] = 0xc0
	};

	start_tracing(POWER10, 0);
	timebase = 1ul << 50;
	for (enum level level = 0; level < LEVELS; level++) {
		timebase += PERIOD;
		thread_tick(thread, level, 0xc000000000001234);
		assert_in_range(WORD(level, 0), timebase - PERIOD + 1, timebase);
		assert_int_equal(WORD(level, 1), 0xc000000000001234);
		assert_int_equal(machine.ram[RING + level * 64ul + 16], first_bytes[level]);
	}
	assert_int_equal(records_that_linux_takes(), LEVELS);
}

TEST(there_is_one_record_for_each_programmed_period)
{
	for_each_item(generation, generations) {
		start_tracing(generation, 0);
		run(4, 100 * PERIOD, 1000);
		assert_int_equal(records_that_linux_takes(), 100);
		assert_true(is_zero(RING + 100ul * 64, RING_SIZE));
	}
	start_tracing(POWER9, (0xfffffffful - 1000) << 30);
	run(4, 100 * PERIOD, 1000);
	assert_int_equal(records_that_linux_takes(), 25);
}

TEST(the_shortest_period_still_has_rising_stamps)
{
	start_tracing(POWER9, 0xfffffffful << 30);
	run(4, 160, 160);
	assert_int_equal(records_that_linux_takes(), 10);
}

TEST(a_sleep_is_not_blamed_on_the_next_instruction)
{
	start_tracing(POWER9, 0);
	run(4, 100 * PERIOD, 1);
	assert_int_equal(records_that_linux_takes(), 1);
}

TEST(writing_ldbar_restarts_the_ring_and_hides_the_old_records)
{
	start_tracing(POWER9, 0);
	run(4, 10 * PERIOD, 10);
	thread_write_ldbar(thread, LDBAR_TRACING | RING);
	run(8, 0, 1);
	assert_int_equal(WORD(0, 1), 4);
	run(8, 3 * PERIOD, 3);
	assert_int_equal(WORD(0, 1), 8);
	assert_int_equal(records_that_linux_takes(), 3);
}

TEST(the_ring_wraps_at_its_programmed_size)
{
	for (uint64_t n = 0; n <= 4; n++) {
		uint64_t records = RECORDS << n;

		start_tracing(POWER10, POWER10->trace_setting | n << 13);
		run(4, records * PERIOD, records);
		run(8, PERIOD, 1);
		assert_int_equal(WORD(0, 1), 8);
		assert_int_equal(WORD(1, 1), 4);
		assert_int_equal(WORD(records - 1, 1), 4);
		assert_true(is_zero(RING + records * 64, RING_SIZE));
	}
}

TEST(a_stopped_core_or_another_mode_writes_no_record)
{
	start_tracing(POWER9, 0);
	write_core(0, HTM_MODE, STOPPED);
	run(4, 10 * PERIOD, 10);
	thread_write_ldbar(thread, RING);
	write_core(0, HTM_MODE, RUNNING);
	run(4, 10 * PERIOD, 10);
	assert_true(is_zero(RING, RING_SIZE));
}

TEST(a_tracing_thread_asks_to_be_looked_at_more_often)
{
	start_tracing(POWER10, 0);
	assert_in_range(TICK_AT - port_executed(thread)[HOST_USER], 1, 4096);
	execute_and_post(thread, 5);
	assert_int_equal(peek(PAGE(0) + NON_IDLE_INST), 5);
	thread_write_ldbar(thread, 0);
	assert_int_equal(port_executed(thread)[HOST_USER], 0);
}

TEST(tracing_works_after_a_reset_has_turned_the_clock_back)
{
	start_tracing(POWER9, 0);
	run(4, 1000 * PERIOD, 1);
	timebase = 0;
	machine_reset_thread(&machine, thread, 0);
	write_core(0, TRACE, POWER9->trace_setting);
	start_core(0, PAGE(0));
	thread_write_ldbar(thread, LDBAR_TRACING | RING);
	run(8, PERIOD, 1);
	assert_int_equal(WORD(0, 1), 8);
}

TEST(a_late_timer_is_awaited_from_a_quarter_of_the_ring_until_it_wraps)
{
	start_tracing(POWER9, 0);
	timer_waits = 0;
	run(0x1000, RECORDS / 4 * PERIOD, RECORDS / 4);
	assert_int_equal(timer_waits, 0);
	run(0x1000, RECORDS * PERIOD, RECORDS);
	assert_int_equal(timer_waits, RECORDS * 3 / 4);
}

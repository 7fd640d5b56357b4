// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* What a core's engine posts to the PDBAR and LDBAR pages, and when. */
#include "rig.h"

struct posted {
	uint16_t offset;
	uint64_t count;
};

/* The levels get 1, 2, 4 and 8 counts, and the clock 100. */
static void assert_pages_hold(const struct generation *generation, const struct posted *list,
			      size_t length)
{
	struct thread *thread;

	power_on(generation);
	thread = add_thread(0);
	timebase = 1ul << 30;
	start_core(0, PAGE(0));
	thread_write_ldbar(thread, LDBAR_THREAD | PAGE(1));
	execute(thread, GUEST_KERNEL, generation->scale);
	execute(thread, GUEST_USER, 2ul * generation->scale);
	execute(thread, HOST_KERNEL, 4ul * generation->scale);
	execute(thread, HOST_USER, 8ul * generation->scale);
	timebase += 100ul * 16 * generation->scale;
	thread_sync(thread);

	for (size_t i = 0; i < 2 * length; i++) {
		uint64_t address = PAGE(i % 2) + list[i / 2].offset;

		assert_int_equal(peek(address), list[i / 2].count);
		poke(address, 0);
	}
	assert_true(is_zero(0, RAM_SIZE));
}

TEST(power9_posts_at_its_offsets_and_scale_and_nowhere_else)
{
	static const struct posted list[] = {
		{ 0x20, 15 },	{ 0x28, 15 },	{ 0x30, 15 },  { 0x98, 100 }, { 0xa0, 100 },
		{ 0x618, 1 },	{ 0x620, 1 },	{ 0x658, 2 },  { 0x660, 2 },  { 0x698, 4 },
		{ 0x6a0, 4 },	{ 0x6d8, 8 },	{ 0x6e0, 8 },  { 0x818, 15 }, { 0x820, 15 },
		{ 0x1018, 10 }, { 0x1020, 10 }, { 0x1818, 5 }, { 0x1820, 5 },
	};

	assert_pages_hold(POWER9, list, ARRAY_SIZE(list));
}

TEST(power10_posts_at_its_offsets_and_scale_and_nowhere_else)
{
	static const struct posted list[] = {
		{ 0x28, 15 }, { 0x30, 15 }, { 0x118, 100 }, { 0x2a0, 2 },
		{ 0x2e0, 2 }, { 0x320, 1 }, { 0x360, 1 },   { 0x3a0, 4 },
		{ 0x3e0, 4 }, { 0x420, 8 }, { 0x460, 8 },
	};

	assert_pages_hold(POWER10, list, ARRAY_SIZE(list));
}

static struct thread *counting_thread(const struct generation *generation)
{
	struct thread *thread;

	power_on(generation);
	thread = add_thread(0);
	start_core(0, PAGE(0));
	return thread;
}

static uint64_t instructions(unsigned int page)
{
	return peek(PAGE(page) + NON_IDLE_INST);
}

TEST(remainders_are_kept_and_the_total_is_always_the_sum_of_the_levels)
{
	struct thread *thread = counting_thread(POWER9);

	for (int i = 0; i < 512; i++) {
		for (enum level level = 0; level < LEVELS; level++)
			execute(thread, level, 100 + level);
		thread_sync(thread);
		assert_int_equal(instructions(0), peek(PAGE(0) + 0x618) + peek(PAGE(0) + 0x658) +
							  peek(PAGE(0) + 0x698) +
							  peek(PAGE(0) + 0x6d8));
	}
	assert_int_equal(instructions(0), 100 + 101 + 102 + 103);
}

TEST(counters_run_on_from_what_the_page_holds_and_wrap)
{
	struct thread *thread = counting_thread(POWER10);

	poke(PAGE(0) + NON_IDLE_INST, UINT64_MAX - 1);
	execute_and_post(thread, 300);
	assert_int_equal(instructions(0), 298);
}

TEST(only_work_and_time_between_start_and_stop_count)
{
	struct thread *thread = counting_thread(POWER10);

	for (uint64_t round = 1; round <= 3; round++) {
		execute(thread, HOST_USER, 7);
		timebase += 16;
		write_core(0, HTM_MODE, RUNNING);
		write_core(0, HTM_MODE, STOPPED);
		assert_int_equal(instructions(0), 7 * round);
		assert_int_equal(peek(PAGE(0) + 0x118), round);
		execute(thread, HOST_USER, 1000);
		timebase += 16000;
		write_core(0, HTM_MODE, RUNNING);
	}
}

TEST(a_stopped_engine_leaves_its_pages_untouched)
{
	/* Stopped, not enabled, and not writing to memory. */
	static const uint64_t modes[] = { STOPPED, 0, 0x6800000000000000, 0x8800000000000000 };

	for_each_item(mode, modes) {
		struct thread *thread = counting_thread(POWER10);

		thread_write_ldbar(thread, LDBAR_THREAD | PAGE(1));
		write_core(0, HTM_MODE, *mode);
		timebase += 1ul << 20;
		execute_and_post(thread, 1ul << 20);
		assert_true(is_zero(0, RAM_SIZE));
	}
}

TEST(threads_add_up_to_their_core_and_to_no_other)
{
	struct thread *threads[5];

	power_on(POWER10);
	for (int i = 0; i < 5; i++)
		threads[i] = add_thread(i);
	start_core(0, PAGE(8));
	start_core(1, PAGE(9));
	for (int i = 0; i < 5; i++) {
		thread_write_ldbar(threads[i], LDBAR_THREAD | PAGE(i));
		execute(threads[i], HOST_USER, 1u << i);
	}
	thread_sync(threads[0]);
	thread_sync(threads[4]);
	for (int i = 0; i < 5; i++)
		assert_int_equal(instructions(i), 1u << i);
	assert_int_equal(instructions(8), 15);
	assert_int_equal(instructions(9), 16);
}

TEST(a_pir_names_its_chip_and_core)
{
	static const struct {
		uint32_t pir;
		unsigned int chip, cores[2]; /* normal, fused */
	} places[] = { { 0x009, 0, { 2, 3 } },
		       { 0x80e, 8, { 3, 2 } },
		       { 0x05f, 0, { 23, 23 } },
		       { 0x27c, 2, { 31, 30 } } };

	for_each_item(place, places) {
		for (int fused = 0; fused < 2; fused++) {
			uint32_t htm = POWER10->address_of(HTM_MODE, place->cores[fused]);
			struct thread *thread;

			(fused ? power_on_fused : power_on)(POWER10);
			thread = add_thread(place->pir);
			write_scom(place->chip, htm + 0xb, PAGE(0));
			write_scom(place->chip, htm, RUNNING);
			execute_and_post(thread, 5);
			assert_int_equal(instructions(0), 5);
		}
	}
}

TEST(each_started_half_of_a_fused_core_adds_to_the_page)
{
	struct thread *threads[8];

	power_on_fused(POWER10);
	for (int i = 0; i < 8; i++)
		threads[i] = add_thread(i);
	for (int half = 0; half < 2; half++) {
		start_core(half, PAGE(0));
		for (int i = 0; i < 8; i++)
			execute(threads[i], HOST_USER, 1u << i);
		thread_sync(threads[0]);
		assert_int_equal(instructions(0), half ? 0x55 + 0xff : 0x55);
	}
}

TEST(work_goes_to_the_page_that_was_in_ldbar_at_the_time)
{
	const uint64_t settings[] = { LDBAR_THREAD | PAGE(1), PAGE(1),
				      LDBAR_THREAD | PAGE(2), LDBAR_TRACING | RING,
				      LDBAR_THREAD | PAGE(1), 0 };
	struct thread *thread = counting_thread(POWER10);

	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		thread_write_ldbar(thread, settings[i]);
		execute(thread, HOST_USER, 1u << i);
	}
	thread_sync(thread);
	assert_int_equal(instructions(1), 1 + 16);
	assert_int_equal(instructions(2), 4);
	assert_int_equal(instructions(0), 63);
	assert_true(is_zero(RING, RING_SIZE));
}

TEST(scope_and_low_bits_are_no_part_of_an_address)
{
	struct thread *thread = counting_thread(POWER10);

	start_core(0, PAGE(0) | 0x0700000000001fff);
	thread_write_ldbar(thread, LDBAR_THREAD | PAGE(1) | 0x0e00000000001fff);
	execute_and_post(thread, 9);
	assert_int_equal(instructions(0), 9);
	assert_int_equal(instructions(1), 9);
	assert_silent();
}

TEST(a_reset_stops_every_engine_and_forgets_the_pages)
{
	struct thread *first = counting_thread(POWER10), *second = add_thread(4);

	start_core(1, PAGE(1));
	thread_write_ldbar(second, LDBAR_THREAD | PAGE(2));
	machine_reset_thread(&machine, first, 0);
	execute_and_post(second, 1000);
	write_core(1, HTM_MODE, RUNNING);
	execute_and_post(second, 1000);
	assert_true(is_zero(0, RAM_SIZE));
}

TEST(a_thread_that_leaves_reset_late_does_not_reset_the_machine_again)
{
	struct thread *first = counting_thread(POWER10), *second = add_thread(4);

	machine_reset_thread(&machine, first, 0);
	start_core(0, PAGE(0));
	machine_reset_thread(&machine, second, 4);
	execute_and_post(first, 3);
	assert_int_equal(instructions(0), 3);
}

TEST(work_from_before_a_reset_is_not_counted_after_it)
{
	struct thread *thread = counting_thread(POWER9);

	thread_write_ldbar(thread, LDBAR_THREAD | PAGE(1));
	execute_and_post(thread, 511);
	machine_reset_thread(&machine, thread, 0);
	start_core(0, PAGE(0));
	thread_write_ldbar(thread, LDBAR_THREAD | PAGE(1));
	execute_and_post(thread, 511);
	assert_true(is_zero(0, RAM_SIZE));
}

TEST(a_thread_posts_as_it_sleeps_and_ticks_as_soon_as_it_wakes)
{
	struct thread *thread = counting_thread(POWER10);

	execute(thread, HOST_USER, 7);
	thread_sleep(thread, 0);
	assert_int_equal(instructions(0), 7);
	assert_true(port_executed(thread)[HOST_KERNEL] >= TICK_AT);
	execute_and_post(thread, 2);
	assert_int_equal(instructions(0), 9);
}

TEST(a_fused_cores_clock_reads_32_megahertz)
{
	struct thread *thread;

	power_on_fused(POWER10);
	thread = add_thread(0);
	start_core(0, PAGE(0));
	start_core(1, PAGE(0));
	timebase += 512000000;
	thread_sync(thread);
	assert_int_equal(peek(PAGE(0) + 0x118), 32000000);
}

TEST(instructions_that_were_taken_back_come_off_the_next_count)
{
	struct thread *thread;

	power_on(POWER10);
	thread = add_thread(0);
	start_core(0, PAGE(0));
	execute_and_post(thread, 10);
	thread_take_back(thread, HOST_USER, 7, 0);
	execute_and_post(thread, 4);
	assert_int_equal(instructions(0), 10);
	execute_and_post(thread, 4);
	assert_int_equal(instructions(0), 11);
}

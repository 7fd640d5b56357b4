// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Misuse is named and does no harm; what Linux does is not misuse. */
#include "rig.h"

static struct thread *one, *two;

static void power_on_two_threads(void)
{
	power_on(POWER10);
	one = add_thread(4);
	two = add_thread(5);
	write_core(1, TRACE, POWER10->trace_setting);
}

static void work(void)
{
	timebase += 1ul << 20;
	execute(one, HOST_USER, 1000);
	thread_tick(one, HOST_USER, 4);
}

TEST(a_start_without_pdbar_is_named_once_a_boot_and_spares_page_0)
{
	power_on_two_threads();
	for (int boot = 0; boot < 2; boot++) {
		write_core(1, HTM_MODE, RUNNING);
		write_core(1, HTM_MODE, RUNNING);
		work();
		assert_reported("chip 0 core 1: start-without-pdbar");
		machine_reset_thread(&machine, one, 4);
	}
	assert_true(is_zero(0, RAM_SIZE));
}

TEST(a_pdbar_outside_ram_is_named_and_never_written)
{
	static const uint64_t pages[] = { RAM_SIZE, 0x0003ffffffffe000, UINT64_MAX };

	for_each_item(page, pages) {
		power_on_two_threads();
		start_core(1, *page);
		work();
		assert_reported("pdbar-outside-ram");
		assert_true(is_zero(0, RAM_SIZE));
	}
}

TEST(an_ldbar_outside_ram_even_in_part_is_named_and_never_written)
{
	static const uint64_t settings[] = { LDBAR_THREAD | RAM_SIZE, LDBAR_TRACING | RAM_SIZE,
					     LDBAR_TRACING | (RAM_SIZE - RING_SIZE + PAGE_SIZE),
					     UINT64_MAX };

	for_each_item(setting, settings) {
		power_on_two_threads();
		start_core(1, PAGE(0));
		thread_write_ldbar(one, *setting);
		work();
		assert_reported("ldbar-outside-ram");
		assert_true(is_zero(PAGE(1), RAM_SIZE - PAGE(1)));
	}
}

TEST(the_last_page_and_the_last_ring_of_ram_are_fine)
{
	power_on_two_threads();
	start_core(1, RAM_SIZE - PAGE_SIZE);
	thread_write_ldbar(one, LDBAR_TRACING | (RAM_SIZE - RING_SIZE));
	work();
	assert_int_equal(peek(RAM_SIZE - PAGE_SIZE + NON_IDLE_INST), 1000);
	assert_int_equal(peek(RAM_SIZE - RING_SIZE + 8), 4);
	assert_silent();
}

TEST(a_ring_that_grows_out_of_ram_is_named_and_never_written)
{
	power_on_two_threads();
	start_core(1, PAGE(0));
	thread_write_ldbar(one, LDBAR_TRACING | (RAM_SIZE - RING_SIZE));
	write_core(1, TRACE, POWER10->trace_setting | 1 << 13);
	work();
	assert_true(is_zero(RAM_SIZE - RING_SIZE, RING_SIZE));
	assert_reported("ldbar-outside-ram");
}

TEST(a_pdbar_moved_while_running_is_named)
{
	power_on_two_threads();
	start_core(1, PAGE(0));
	write_core(1, PDBAR, PAGE(0));
	assert_silent();
	write_core(1, PDBAR, PAGE(1));
	assert_reported("pdbar-moved-while-running");
}

TEST(mixed_ldbar_modes_are_named_once_the_core_runs)
{
	for (int start_first = 0; start_first < 2; start_first++) {
		power_on_two_threads();
		write_core(1, PDBAR, PAGE(0));
		write_core(1, HTM_MODE, start_first ? RUNNING : STOPPED);
		thread_write_ldbar(one, LDBAR_THREAD | PAGE(1));
		thread_write_ldbar(two, LDBAR_TRACING | RING);
		if (!start_first) {
			assert_silent();
			write_core(1, HTM_MODE, RUNNING);
		}
		assert_reported("mixed-ldbar-modes");
	}
}

static void init_core(uint64_t page)
{
	write_core(1, HTM_MODE, STOPPED);
	write_core(1, PDBAR, page);
	write_core(1, EVENT_MASK, 0x0402010000000000);
}

/* Linux leaves LDBAR set after a trace, and only clears bit 0 after a count. */
static void run_events(uint64_t mode)
{
	thread_write_ldbar(one, mode | RING);
	write_core(1, HTM_MODE, RUNNING);
	thread_write_ldbar(two, mode | 2 * RING);
	work();
	if (mode == LDBAR_THREAD)
		thread_write_ldbar(one, RING);
	write_core(1, HTM_MODE, STOPPED);
	if (mode == LDBAR_THREAD)
		thread_write_ldbar(two, 2 * RING);
}

TEST(nothing_that_linux_normally_does_is_named)
{
	power_on_two_threads();
	/* The second kernel comes by kexec. */
	for (int kernel = 0; kernel < 2; kernel++) {
		init_core(PAGE(kernel));
		thread_write_ldbar(one, 0);
		run_events(LDBAR_TRACING);
		run_events(LDBAR_THREAD);
		run_events(LDBAR_TRACING);
		/* A core event that is refused starts, and never stops. */
		write_core(1, HTM_MODE, RUNNING);
		write_core(1, HTM_MODE, RUNNING);
	}
	assert_silent();
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* When the model loses a core's registers, and what it reads from HOMER when the core wakes. */
#include <string.h>

#include "rig.h"

#define HOMER	   0x400000ul
#define CORE_TABLE (HOMER + 0x240000)

static struct thread *first, *sibling, *neighbour;

static void start_machine(const struct generation *generation)
{
	power_on(generation);
	first = add_thread(0);
	sibling = add_thread(1);
	neighbour = add_thread(4);
	write_scom(0, generation->homer_bar, HOMER);
	start_core(0, PAGE(0));
}

static bool counts_after_waking(void)
{
	uint64_t before;

	thread_tick(first, HOST_KERNEL, 0);
	before = peek(PAGE(0) + NON_IDLE_INST);
	execute_and_post(first, 1024);
	return peek(PAGE(0) + NON_IDLE_INST) > before;
}

static bool counts_after(unsigned int level, unsigned int siblings_level)
{
	thread_sleep(sibling, siblings_level);
	thread_sleep(first, level);
	return counts_after_waking();
}

static void list_event_mask(uint64_t entry)
{
	poke(CORE_TABLE + 16 * entry, 0xdeaddead20010aa8);
	poke(CORE_TABLE + 16 * entry + 8, 0x0402010000000000);
}

TEST(a_power9_core_loses_its_event_mask_only_once_all_its_threads_reach_stop4)
{
	start_machine(POWER9);
	assert_true(counts_after(5, 2));
	assert_false(counts_after(4, 11));
	write_core(0, EVENT_MASK, 0x0402010000000000);
	assert_true(counts_after_waking());
}

TEST(a_power10_core_loses_nothing)
{
	start_machine(POWER10);
	assert_true(counts_after(11, 11));
}

TEST(a_quad_loses_pdbar_only_once_all_its_cores_reach_stop11)
{
	start_machine(POWER9);
	list_event_mask(0);
	thread_sleep(neighbour, 5);
	assert_true(counts_after(11, 11));
	thread_sleep(neighbour, 11);
	assert_false(counts_after(11, 11));
	write_core(0, HTM_MODE, RUNNING);
	assert_reported("start-without-pdbar");
}

TEST(a_quad_in_stop11_answers_offline_and_wakes_with_an_htm_mode_of_0)
{
	start_machine(POWER9);
	add_thread(16);
	thread_sleep(sibling, 11);
	thread_sleep(first, 11);
	assert_int_equal(read_scom(POWER9->address_of(HTM_MODE, 0)), RUNNING);
	assert_int_equal(scom_answer, SCOM_OK);

	thread_sleep(neighbour, 11);
	for (enum reg reg = HTM_MODE; reg <= TRACE; reg++) {
		write_core(0, reg, reg == HTM_MODE ? RUNNING : PAGE(1));
		assert_int_equal(scom_answer, SCOM_OFFLINE);
		read_scom(POWER9->address_of(reg, 1));
		assert_int_equal(scom_answer, SCOM_OFFLINE);
	}
	write_core(4, HTM_MODE, STOPPED);
	assert_int_equal(scom_answer, SCOM_OK);

	thread_tick(neighbour, HOST_KERNEL, 0);
	for (enum reg reg = HTM_MODE; reg <= TRACE; reg++) {
		assert_int_equal(read_scom(POWER9->address_of(reg, 0)), 0);
		assert_int_equal(scom_answer, SCOM_OK);
	}
	assert_silent();
}

TEST(the_replay_skips_a_no_op_and_ends_at_register_0_or_at_the_limit)
{
	start_machine(POWER9);
	list_event_mask(1);
	assert_false(counts_after(5, 5));
	poke(CORE_TABLE, 0xdeaddead60000000);
	assert_true(counts_after(5, 5));
	poke(HOMER + 0x200050, 1ul << 32);
	assert_false(counts_after(5, 5));
}

TEST(tables_of_junk_are_read_only_inside_homer)
{
	start_machine(POWER9);
	write_scom(0, POWER9->homer_bar, RAM_SIZE - HOMER);
	memset(machine.ram + RAM_SIZE - HOMER, 0xff, HOMER);
	thread_sleep(neighbour, 11);
	assert_false(counts_after(11, 11));
}

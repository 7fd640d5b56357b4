// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The model's state, saved and loaded into a new machine. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "rig.h"

#define HOMER	   0x400000ul
#define NEST_AREA  (HOMER + 0x180000)
#define COMMAND	   (HOMER + 0x1bfc08)
#define CORE_TABLE (HOMER + 0x240000)
#define RESUME	   1
#define PAUSE	   2

static struct thread *const first = &all_threads[0], *const sleeper = &all_threads[2];

static void command_nest(uint64_t command)
{
	poke(COMMAND, command);
	nest_poll(first);
}

static void read_lines(uint64_t count)
{
	for (uint64_t i = 0; i < count; i++)
		traffic_access(first, i * 128, READ, HOST_USER);
	nest_poll(first);
}

/* Uses every part of the model, and leaves something half done in each. */
static void live_a_little(bool fused)
{
	(fused ? power_on_fused : power_on)(POWER9);
	assert_true(options_take(&machine.options, "posting=real"));
	assert_true(options_take(&machine.options, "ram=file"));
	add_thread(0);
	add_thread(1);
	add_thread(16);
	write_scom(0, POWER9->homer_bar, HOMER);
	start_core(0, PAGE(0));
	thread_write_ldbar(first, LDBAR_THREAD | PAGE(1));
	execute(first, HOST_USER, 300);
	read_lines(1000);
	write_core(0, HTM_MODE, STOPPED);
	execute(first, HOST_USER, 5000);
	command_nest(PAUSE);
	write_core(4, PDBAR, PAGE(2));
	poke(CORE_TABLE + 0x400, 0xdeaddead24010aa8);
	thread_sleep(sleeper, 5);
}

static void live_on(void)
{
	thread_tick(sleeper, HOST_KERNEL, 0);
	write_core(4, HTM_MODE, RUNNING);
	execute_and_post(sleeper, 1024);
	write_core(0, HTM_MODE, RUNNING);
	execute_and_post(first, 300);
	command_nest(RESUME);
	machine.blind_spells++;
	timebase += 4 * 512000ul;
	read_lines(1000);
}

static struct state *save(void)
{
	return state_save(&machine, all_threads, thread_count);
}

/* As the launcher does it: RAM, the time and the options do not travel with the state. */
static void move_to_new_machine(void)
{
	struct options options = machine.options;
	unsigned int count = thread_count;
	struct state *state = save();
	uint8_t *ram = malloc(RAM_SIZE);

	assert_non_null(state);
	memcpy(ram, machine.ram, RAM_SIZE);
	power_on(POWER9);
	free(machine.ram);
	machine = (struct machine){ .options = options, .ram = ram, .ram_size = RAM_SIZE };
	thread_count = count;
	assert_true(state_load(&machine, all_threads, count, state));
	free(state);
}

TEST(a_loaded_machine_goes_on_as_the_saved_one_would)
{
	uint8_t *expected = malloc(RAM_SIZE);

	for (int fused = 0; fused < 2; fused++) {
		live_a_little(fused);
		live_on();
		memcpy(expected, machine.ram, RAM_SIZE);

		live_a_little(fused);
		move_to_new_machine();
		live_on();
		assert_int_equal(memcmp(machine.ram, expected, RAM_SIZE), 0);
		assert_int_equal(peek(PAGE(1) + NON_IDLE_INST), 1);
		assert_int_equal(peek(PAGE(2) + NON_IDLE_INST), 2);
		assert_false(is_zero(NEST_AREA, 0x1000));
		assert_silent();
	}
	free(expected);
}

TEST(a_loaded_machine_is_reset_by_a_reboot)
{
	live_a_little(false);
	move_to_new_machine();
	machine_reset_thread(&machine, sleeper, 16);
	assert_int_equal(read_scom(POWER9->address_of(PDBAR, 0)), 0);
	start_core(0, PAGE(3));
	machine_reset_thread(&machine, first, 0);
	execute_and_post(first, 512);
	assert_false(is_zero(PAGE(3), PAGE_SIZE));
}

/* Lower addresses are those of the sanitizer, which a plain number could hit. */
static bool is_host_address(uintptr_t word)
{
	return word >> 45 && !msync((void *)(word - word % getpagesize()), 1, MS_ASYNC);
}

TEST(the_saved_state_holds_no_pointer)
{
	uintptr_t *words;

	assert_true(is_host_address((uintptr_t)&machine));
	live_a_little(true);
	words = (uintptr_t *)save();
	for (size_t i = 0; i < state_size(thread_count) / sizeof(*words); i++)
		if (is_host_address(words[i]))
			fail_msg("state.c leaves a pointer at byte %zu", i * sizeof(*words));
	free(words);
}

TEST(a_machine_that_counts_or_has_not_started_is_not_saved)
{
	power_on(POWER9);
	assert_null(save());

	live_a_little(false);
	write_core(0, HTM_MODE, RUNNING);
	assert_null(save());

	live_a_little(false);
	command_nest(RESUME);
	assert_null(save());
}

TEST(a_state_with_more_ram_than_the_machine_is_refused)
{
	struct state *saved;

	live_a_little(false);
	saved = save();
	machine.ram_size /= 2;
	assert_false(state_load(&machine, all_threads, thread_count, saved));
	free(saved);
}

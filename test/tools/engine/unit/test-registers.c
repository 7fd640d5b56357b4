// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Which stores the model takes for IMC registers, and how it logs them. */
#include <stdio.h>

#include "rig.h"

TEST(every_register_of_every_core_and_chip_is_decoded)
{
	static const char *const names[] = { "HTM mode", "PDBAR", "event mask", "trace" };
	char words[64];

	for_each_item(generation, generations) {
		power_on(generation);
		machine.options.log = true;
		for (unsigned int i = 0; i < 16 * generation->cores; i++) {
			for (enum reg reg = HTM_MODE; reg <= TRACE; reg++) {
				write_scom(i % 16, generation->address_of(reg, i / 16), 0);
				snprintf(words, sizeof(words), "chip %u core %u: %s", i % 16,
					 i / 16, names[reg]);
				assert_reported(words);
			}
		}
	}
}

TEST(a_register_one_bit_away_is_another_cores_or_none)
{
	for_each_item(generation, generations) {
		power_on(generation);
		machine.options.log = true;
		for (unsigned int i = 0; i < 4 * 31; i++) {
			uint32_t reg = generation->address_of(i % 4, 0) ^ 1u << i / 4;
			bool known = false;

			for (unsigned int j = 0; j < 4 * generation->cores; j++)
				known |= generation->address_of(j % 4, j / 4) == reg;
			reports[0] = '\0';
			write_scom(0, reg, 0);
			assert_int_equal(reports[0] != '\0', known);
		}
	}
}

TEST(stores_beyond_the_last_core_or_chip_are_ignored)
{
	for_each_item(generation, generations) {
		uint32_t reg = generation->address_of(HTM_MODE, 0);

		power_on(generation);
		machine.options.log = true;
		for (enum reg i = HTM_MODE; i <= TRACE; i++)
			write_core(generation->cores, i, RUNNING);
		write_scom(16, reg, RUNNING);
		scom_store(&machine, reg * 8ul, RUNNING);
		scom_store(&machine, 0x000603fc00000000 + (reg * 8ul | 1ul << 35), RUNNING);
		assert_silent();
	}
}

TEST(the_log_decodes_each_value)
{
	power_on(POWER9);
	machine.options.log = true;
	write_scom(0, 0x1501270b, 0x4000);
	assert_reported("core 23: PDBAR page 0x4000");
	write_scom(0, 0x15012700, RUNNING);
	assert_reported("core 23: HTM mode running");
	write_scom(0, 0x15012700, STOPPED);
	assert_reported("core 23: HTM mode stopped");
	write_scom(0, 0x37010aa8, 0x0402010000000000);
	assert_reported("core 23: event mask groups 0x010 0x020 0x040");
	write_scom(0, 0x37010aa9, 0x7fffffc142020000);
	assert_reported("core 23: trace every 250 ticks into 256 KiB");
	thread_write_ldbar(add_thread(0x5f), LDBAR_THREAD | 0x6000);
	assert_reported("core 23: PIR 0x5f LDBAR thread at 0x6000");
}

static bool counts_in_mode(struct thread *thread, uint64_t htm_mode)
{
	uint64_t before = peek(PAGE(0) + NON_IDLE_INST);

	write_core(0, HTM_MODE, htm_mode);
	execute_and_post(thread, 1024);
	return peek(PAGE(0) + NON_IDLE_INST) > before;
}

TEST(skiboots_htm_values_work_everywhere_and_ibms_from_power10_on)
{
	for_each_item(generation, generations) {
		struct thread *thread;

		power_on(generation);
		thread = add_thread(0);
		write_core(0, PDBAR, PAGE(0));
		assert_true(counts_in_mode(thread, RUNNING));
		assert_false(counts_in_mode(thread, STOPPED));
		assert_int_equal(counts_in_mode(thread, IBM_RUNNING), generation != POWER9);
		assert_false(counts_in_mode(thread, IBM_STOPPED));
	}
}

TEST(ima_status_follows_its_own_engine_and_cannot_be_written)
{
	for_each_item(generation, generations) {
		uint32_t status = generation->address_of(HTM_MODE, 5) + 0xa;
		uint64_t stopped = generation == POWER9 ? 0 : 0x0010000000000000;
		uint64_t running = generation == POWER9 ? 0x4000000000000000 : 0x4020000000000000;

		power_on(generation);
		start_core(4, PAGE(0));
		write_scom(0, status, ~0ul);
		assert_int_equal(read_scom(status), stopped);
		start_core(5, PAGE(1));
		assert_int_equal(read_scom(status), running);
		write_core(5, HTM_MODE, IBM_STOPPED);
		assert_int_equal(read_scom(status), stopped);
	}
}

TEST(only_power9_power10_and_power11_are_modelled)
{
	assert_non_null(layout_find(0x004e1202));
	assert_non_null(layout_find(0x00800200));
	assert_non_null(layout_find(0x00820200));
	assert_null(layout_find(0x004d0200));
	assert_null(layout_find(0x00810200));
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* What the core and trace calls refuse, and what they remember. */
#include "fake-processor.h"
#include "fake-ram.h"
#include "imc-rig.h"

static void assert_every_call_refused(uint64_t type, uint64_t pir)
{
	unsigned long pointers = fake_ram_pointers_taken();

	assert_init(type, OTHER_PAGE, pir, PARAMETER);
	assert_start(type, pir, PARAMETER);
	assert_stop(type, pir, PARAMETER);
	assert_accesses(0);
	assert_int_equal(fake_ram_pointers_taken(), pointers);
}

TEST(an_unknown_type_is_refused_before_any_write)
{
	static const uint64_t types[] = { 0, 4, 0x10, 0x102, UINT32_MAX, UINT64_MAX };

	boot_running(machines);
	for_each_item(type, types)
		assert_every_call_refused(*type, PIR);
}

TEST(an_absent_or_wide_pir_is_refused_before_any_write)
{
	static const uint64_t pirs[] = { 0x808,		  0x880,	   0x100,
					 0xfff,		  0x1000 | PIR,	   UINT32_MAX,
					 1ul << 32 | PIR, 1ul << 63 | PIR, UINT64_MAX };

	for_each_item(machine, machines) {
		struct fake_machine with_gap = *machine;

		with_gap.cores = ~0xcu;
		boot_running(&with_gap);
		for_each_item(pir, pirs)
			for (int type = NEST; type <= TRACE; type++)
				assert_every_call_refused(type, *pir);
	}
}

TEST(a_listed_thread_beyond_the_last_core_is_refused)
{
	boot(&(struct fake_machine){ .pvr = FAKE_POWER9, .spare_cores = 1 });
	assert_every_call_refused(CORE, 24 * 4ul);
}

TEST(a_bad_page_is_refused_and_the_core_carries_on)
{
	static const uint64_t pages[] = {
		0,
		PAGE + 1,
		PAGE + 0x1000,
		FAKE_RAM_SIZE,
		FAKE_FIRMWARE_BASE,
		FAKE_FIRMWARE_BASE + FAKE_FIRMWARE_SIZE - 0x2000,
		FAKE_RAM_SIZE - FAKE_HOMER_SIZE,
		1ul << 50 | PAGE,
		0xc000000000000000 | PAGE,
		UINT64_MAX - 0x1fff,
	};

	for_each_item(machine, machines) {
		boot_running(machine);
		for_each_item(page, pages)
			assert_init(CORE, *page, PIR, PARAMETER);
		assert_accesses(0);
		assert_start(TRACE, PIR, SUCCESS);
	}
}

TEST(a_page_must_be_wholly_the_oss_and_within_reach_of_pdbar)
{
	const uint64_t reach = 1ul << 50;

	boot(machines);
	fake_ram_add(reach - 0x2000, 0x4000);
	fake_ram_reserve(PAGE + 0x1fff, 1);
	assert_init(CORE, reach, PIR, PARAMETER);
	assert_init(CORE, PAGE, PIR, PARAMETER);
	assert_accesses(0);

	assert_init(CORE, reach - 0x2000, PIR, SUCCESS);
	assert_int_equal(writes_of(CHIP, 0x1101220b, reach - 0x2000), 1);
	assert_init(CORE, 0x2000, PIR, SUCCESS);
	assert_init(CORE, FAKE_FIRMWARE_BASE - 0x2000, PIR, SUCCESS);
	assert_init(CORE, FAKE_FIRMWARE_BASE + FAKE_FIRMWARE_SIZE, PIR, SUCCESS);
}

TEST(start_needs_core_init_and_trace_start_needs_both_inits)
{
	for_each_item(machine, machines) {
		boot(machine);
		assert_start(CORE, PIR, WRONG_STATE);
		assert_start(TRACE, PIR, WRONG_STATE);
		assert_accesses(0);

		assert_init(TRACE, 0, PIR, SUCCESS);
		assert_init(CORE, PAGE, 0, SUCCESS);
		fake_xscom_clear_journal();
		assert_start(CORE, PIR, WRONG_STATE);
		assert_start(TRACE, PIR, WRONG_STATE);
		assert_start(TRACE, 0, WRONG_STATE);
		assert_accesses(0);

		assert_init(CORE, PAGE, PIR, SUCCESS);
		assert_start(TRACE, PIR, SUCCESS);
	}
}

TEST(an_init_serves_all_threads_of_its_core_and_no_other)
{
	for_each_item(machine, machines) {
		boot_ready(machine);
		for_each_fake_cpu(cpu)
			assert_start(TRACE, cpu->pir,
				     cpu->pir - PIR < 4 * halves() ? SUCCESS : WRONG_STATE);
	}
}

TEST(stop_needs_no_init_or_start_and_stops_what_others_started)
{
	for_each_item(machine, machines) {
		for (int type = CORE; type <= TRACE; type++) {
			boot(machine);
			fake_xscom_poke(CHIP, fake_engine_registers(FIRST_HALF).htm_mode,
					ENGINE_RUNNING);
			assert_stop(type, PIR, SUCCESS);
			assert_int_equal(running_halves(), 0);
			assert_stop(type, PIR, SUCCESS);
		}
	}
}

TEST(core_and_trace_share_one_switch_that_is_not_a_count)
{
	for_each_item(machine, machines) {
		boot_ready(machine);
		assert_start(TRACE, PIR, SUCCESS);
		assert_start(CORE, PIR, SUCCESS);
		assert_stop(CORE, PIR, SUCCESS);
		assert_int_equal(running_halves(), 0);
		assert_accesses(3ul * halves());
	}
}

/* The guard ends the program if PDBAR is written too early. */
TEST(a_running_engine_is_stopped_before_its_page_moves)
{
	for_each_item(machine, machines) {
		boot_running(machine);
		assert_init(CORE, OTHER_PAGE, PIR + 1, SUCCESS);
		assert_int_equal(running_halves(), 0);
		for (unsigned int i = 0; i < halves(); i++)
			assert_int_equal(
				fake_xscom_peek(CHIP, fake_engine_registers(FIRST_HALF + i).pdbar),
				OTHER_PAGE);
	}
}

TEST(trace_init_on_a_running_core_leaves_htm_mode_alone)
{
	for_each_item(machine, machines) {
		boot_running(machine);
		assert_init(TRACE, 0, PIR + 1, SUCCESS);
		assert_int_equal(running_halves(), halves());
		assert_accesses(halves());
		assert_int_equal(writes_of(CHIP, fake_engine_registers(FIRST_HALF).trace,
					   fake_engine_trace_setting()),
				 1);
	}
}

TEST(start_and_stop_cost_one_scom_an_engine_with_no_wait_or_log_line)
{
	for_each_item(machine, machines) {
		uint64_t start;

		boot_ready(machine);
		start = fake_timebase_peek();
		for (int i = 0; i < 10000; i++) {
			assert_start(CORE, PIR, SUCCESS);
			assert_stop(CORE, PIR, SUCCESS);
		}
		assert_accesses(20000ul * halves());
		assert_int_equal(fake_timebase_peek(), start);
		assert_int_equal(fake_log_count(LOG_LEVEL_INFO), 0);
	}
}

TEST(stop_all_stops_every_engine_and_forgets_every_init)
{
	for_each_item(machine, machines) {
		boot(machine);
		for_each_fake_cpu(cpu) {
			assert_init(CORE, PAGE, cpu->pir, SUCCESS);
			assert_init(TRACE, 0, cpu->pir, SUCCESS);
			assert_start(cpu->chip->id ? CORE : TRACE, cpu->pir, SUCCESS);
		}
		assert_stop(CORE, PIR, SUCCESS);
		assert_int_equal(timc_stop_all(), SUCCESS);
		for_each_fake_chip(chip)
			for (unsigned int i = 0; i < fake_engine_count(); i++)
				assert_false(fake_engine_is_running(chip->id, i));
		for_each_fake_cpu(cpu)
			assert_start(CORE, cpu->pir, WRONG_STATE);

		assert_init(CORE, OTHER_PAGE, PIR, SUCCESS);
		assert_start(TRACE, PIR, WRONG_STATE);
		assert_start(CORE, PIR, SUCCESS);
	}
}

TEST(stop_all_stops_an_engine_that_a_raw_scom_write_started)
{
	for_each_item(machine, machines) {
		boot(machine);
		for (unsigned int i = 0; i < halves(); i++) {
			fake_xscom_poke(CHIP, fake_engine_registers(FIRST_HALF + i).htm_mode,
					ENGINE_RUNNING);
			assert_int_equal(timc_stop_all(), SUCCESS);
			assert_int_equal(running_halves(), 0);
		}
	}
}

TEST(stop_all_knows_a_running_engine_by_either_set_of_values)
{
	static const uint64_t running[] = { 0xe800000000000000, 0x9000000000000000 };

	for (int ibm_htm = false; ibm_htm <= true; ibm_htm++) {
		for_each_item(value, running) {
			boot(&(struct fake_machine){ .pvr = FAKE_POWER10, .ibm_htm = ibm_htm });
			fake_xscom_poke(0, 0x20018680, *value);
			assert_int_equal(timc_stop_all(), SUCCESS);
			assert_int_equal(fake_xscom_peek(0, 0x20018680), 0);
		}
	}
}

/* Linux makes it happen early in every boot, before any engine has a page. */
TEST(stop_all_writes_nothing_to_an_engine_that_is_not_running)
{
	for_each_item(machine, machines) {
		boot_ready(machine);
		assert_int_equal(timc_stop_all(), SUCCESS);
		assert_accesses(2ul * fake_engine_count());
		for (size_t i = 0; i < fake_xscom_journal()->count; i++)
			assert_false(fake_xscom_journal()->accesses[i].is_write);
	}
}

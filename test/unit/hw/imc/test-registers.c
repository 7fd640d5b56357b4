// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Which registers the core and trace calls write, and with what. */
#include "imc-rig.h"

/* The journal must hold these writes to each of @count engines, and no more. */
static void assert_written(uint32_t chip, unsigned int first, unsigned int count, uint64_t mode,
			   uint64_t page, uint64_t trace)
{
	for (unsigned int core = first; core < first + count; core++) {
		struct engine_registers engine = fake_engine_registers(core);

		assert_int_equal(writes_of(chip, engine.htm_mode, mode), 1);
		assert_int_equal(writes_of(chip, engine.pdbar, page), !!page);
		assert_int_equal(writes_of(chip, engine.event_mask, ENGINE_EVENT_MASK), !!page);
		assert_int_equal(writes_of(chip, engine.trace, trace), !!trace);
	}
	assert_accesses((size_t)count * (1 + 2 * !!page + !!trace));
	fake_xscom_clear_journal();
}

static void drive(uint32_t pir, uint32_t chip, unsigned int first, unsigned int count)
{
	uint64_t page = chip * FAKE_RAM_STRIDE + PAGE + pir * 0x2000ul;

	assert_init(CORE, page, pir, SUCCESS);
	assert_written(chip, first, count, ENGINE_STOPPED, page, 0);
	assert_init(TRACE, page, pir, SUCCESS);
	assert_written(chip, first, count, ENGINE_STOPPED, 0, fake_engine_trace_setting());
	for (int type = CORE; type <= TRACE; type++) {
		assert_start(type, pir, SUCCESS);
		assert_written(chip, first, count, ENGINE_RUNNING, 0, 0);
		assert_stop(type, pir, SUCCESS);
		assert_written(chip, first, count, ENGINE_STOPPED, 0, 0);
	}
}

static void drive_every_thread(uint32_t pvr, unsigned int cores, unsigned int engines)
{
	static const uint32_t chips[] = { 0, 1, 15 };

	boot(&(struct fake_machine){ .pvr = pvr, .chips = 0xffff });
	for_each_item(chip, chips)
		for (unsigned int core = 0; core < cores; core += engines)
			for (unsigned int i = 0; i < 4 * engines; i++)
				drive(*chip * 256 + core * 4 + i, *chip, core, engines);
}

TEST(every_power9_thread_drives_its_own_core)
{
	drive_every_thread(FAKE_POWER9, 24, 1);
}

TEST(every_fused_power9_thread_drives_both_halves)
{
	drive_every_thread(FAKE_POWER9_FUSED, 24, 2);
}

TEST(every_power10_thread_drives_its_own_core)
{
	drive_every_thread(FAKE_POWER10, 32, 1);
}

TEST(every_fused_power10_thread_drives_both_halves)
{
	drive_every_thread(FAKE_POWER10_FUSED, 32, 2);
}

TEST(every_power11_thread_drives_its_own_core)
{
	drive_every_thread(FAKE_POWER11, 32, 1);
}

TEST(every_fused_power11_thread_drives_both_halves)
{
	drive_every_thread(FAKE_POWER11_FUSED, 32, 2);
}

TEST(the_worked_addresses_get_the_worked_values)
{
	static const struct {
		uint32_t pvr, core, mode, pdbar, mask, trace;
	} rows[] = {
		{ FAKE_POWER9, 0, 0x10012200, 0x1001220b, 0x20010aa8, 0x20010aa9 },
		{ FAKE_POWER9, 1, 0x10012300, 0x1001230b, 0x21010aa8, 0x21010aa9 },
		{ FAKE_POWER9, 2, 0x10012600, 0x1001260b, 0x22010aa8, 0x22010aa9 },
		{ FAKE_POWER9, 3, 0x10012700, 0x1001270b, 0x23010aa8, 0x23010aa9 },
		{ FAKE_POWER9, 4, 0x11012200, 0x1101220b, 0x24010aa8, 0x24010aa9 },
		{ FAKE_POWER9, 23, 0x15012700, 0x1501270b, 0x37010aa8, 0x37010aa9 },
		{ FAKE_POWER10, 0, 0x20018680, 0x2001868b, 0x20028400, 0x20028401 },
		{ FAKE_POWER10, 1, 0x20014680, 0x2001468b, 0x20024400, 0x20024401 },
		{ FAKE_POWER10, 3, 0x20011680, 0x2001168b, 0x20021400, 0x20021401 },
		{ FAKE_POWER10, 4, 0x21018680, 0x2101868b, 0x21028400, 0x21028401 },
		{ FAKE_POWER10, 31, 0x27011680, 0x2701168b, 0x27021400, 0x27021401 },
	};

	for_each_item(row, rows) {
		uint32_t pir = row->core * 4;

		boot(&(struct fake_machine){ .pvr = row->pvr });
		assert_init(CORE, PAGE, pir, SUCCESS);
		assert_int_equal(fake_xscom_peek(0, row->pdbar), PAGE);
		assert_int_equal(fake_xscom_peek(0, row->mask), 0x0402010000000000);
		assert_int_equal(fake_xscom_peek(0, row->mode), 0xe000000000000000);
		assert_init(TRACE, 0, pir, SUCCESS);
		assert_int_equal(fake_xscom_peek(0, row->trace),
				 row->pvr == FAKE_POWER9 ? 0x7fffffc142020000 : 0x3fffffc142020000);
		assert_start(CORE, pir, SUCCESS);
		assert_int_equal(fake_xscom_peek(0, row->mode), 0xe800000000000000);
	}
}

TEST(ibms_htm_values_differ_from_power10_on)
{
	static const struct {
		uint32_t pvr, mode;
		uint64_t running, stopped;
	} rows[] = {
		{ FAKE_POWER9, 0x10012200, 0xe800000000000000, 0xe000000000000000 },
		{ FAKE_POWER10, 0x20018680, 0x9000000000000000, 0x8000000000000000 },
		{ FAKE_POWER11, 0x20018680, 0x9000000000000000, 0x8000000000000000 },
	};

	for_each_item(row, rows) {
		boot(&(struct fake_machine){ .pvr = row->pvr, .ibm_htm = true });
		assert_init(CORE, PAGE, 0, SUCCESS);
		assert_int_equal(fake_xscom_peek(0, row->mode), row->stopped);
		assert_start(CORE, 0, SUCCESS);
		assert_int_equal(fake_xscom_peek(0, row->mode), row->running);
	}
}

TEST(the_worked_pirs_reach_the_worked_cores)
{
	static const struct {
		uint32_t pir, chip, core, first_half;
	} rows[] = {
		{ 0x0009, 0, 2, 2 },   { 0x080e, 8, 3, 2 }, { 0x005f, 0, 23, 22 },
		{ 0x027c, 2, 31, 30 }, { 0x0010, 0, 4, 4 },
	};

	for_each_item(row, rows) {
		boot(&(struct fake_machine){ .pvr = FAKE_POWER10, .chips = 0x104 });
		drive(row->pir, row->chip, row->core, 1);
		boot(&(struct fake_machine){ .pvr = FAKE_POWER10_FUSED, .chips = 0x104 });
		drive(row->pir, row->chip, row->first_half, 2);
	}
}

TEST(a_fused_pvr_with_single_threads_is_not_fused)
{
	boot(&(struct fake_machine){ .pvr = FAKE_POWER10_FUSED, .threads = 1 });
	for (unsigned int core = 0; core < 32; core++)
		drive(core * 4, 0, core, 1);
}

TEST(gaps_in_the_core_numbers_shift_nothing)
{
	boot(&(struct fake_machine){ .pvr = FAKE_POWER9, .cores = 1 << 5 | 1 << 22 });
	drive(5 * 4, 0, 5, 1);
	drive(22 * 4, 0, 22, 1);
}

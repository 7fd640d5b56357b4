// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* What the firmware tells about IMC: the report, the export and the dump. */
#include "catalog-rig.h"
#include "deadline.h"
#include "fake-processor.h"

TEST(the_report_gives_each_chips_status_and_vector)
{
	static const char *const words[] = { "not-started", "running",	"paused",
					     "bad-speed",   "bad-mode", "unknown" };
	const uint64_t vector = 0xffff8073f007e000;

	build_sample();
	for (uint64_t status = 0; status < ARRAY_SIZE(words); status++) {
		int chip;

		build_machine(FAKE_POWER9, 1, 0);
		fake_nest_set(CHIP, FAKE_NEST_STATUS, status);
		fake_nest_set(CHIP, FAKE_NEST_VECTOR, vector);
		publish();
		chip = fdt_path_offset(tree, "/imc/chips/chip@8");
		assert_int_equal(cell(chip, "reg"), CHIP);
		assert_string_equal(property(chip, "microcode", NULL), words[status]);
		assert_words(chip, "microcode-status", 8, &status, 1);
		assert_words(chip, "availability-vector", 8, &vector, 1);
		assert_int_equal(!fdt_getprop(tree, chip, "reason", NULL),
				 status == 1 || status == 2);
		assert_string_equal(text_at("/imc/chips/chip@0", "microcode"), "running");
	}
}

TEST(the_report_lists_every_dropped_unit_with_its_cause)
{
	build_sample();
	publish_on(FAKE_POWER9, 1, UINT64_MAX);
	assert_string_equal(text_at("/imc", "compatible"), "telemark,imc-report-v1");
	assert_int_equal(fdt_first_subnode(tree, fdt_path_offset(tree, "/imc/dropped")),
			 -FDT_ERR_NOTFOUND);

	publish_on(0x004e1201, 0, UINT64_MAX);
	assert_dropped("nx@3f8", "no-microcode", "microcode");
	assert_dropped("trace@0", "no-trace", "0x004e1201");

	fdt_set_name(blob, blob_node("/mcs01"), "mcs0@c8");
	fdt_set_name(blob, blob_node("/thread"), "a\033[2J\n\377");
	publish_on(FAKE_POWER9, 1, 0);
	assert_dropped("nx@3f8", "unavailable", "vector");
	assert_dropped("mcs0@c8", "debug-only", "debug");
	assert_dropped("a?[2J??", "faulty", "a?[2J??");
}

TEST(the_report_says_whose_htm_values_are_in_use)
{
	build_sample();
	publish_on(FAKE_POWER10, 1, 0);
	assert_string_equal(text_at("/imc", "htm-values"), "skiboot");
	fake_engine_has_ibm_values = true;
	publish();
	assert_string_equal(text_at("/imc", "htm-values"), "ibm");
}

/* Offsets are literal here, as they are in a reader outside this tree. */
static uint64_t exported(size_t offset, size_t width)
{
	size_t size;
	const char *bytes = host_imc_state(&size);

	assert_true(offset + width <= size);
	return load_be(bytes + offset, width);
}

static uint64_t of_core(size_t offset, size_t width)
{
	size_t record = 24;

	while (exported(record + 8, 4) != PIR)
		record += 88;
	return exported(record + offset, width);
}

TEST(the_state_export_has_a_versioned_header_and_a_record_for_each_core)
{
	build_sample();
	for_each_item(machine, machines) {
		uint64_t range[2], cores;
		size_t size;

		publish_on(machine->pvr, 1, 0);
		cores = 2 * fake_engine_count() / halves();
		range[0] = (uint64_t)host_imc_state(&size);
		range[1] = 24 + 88 * cores;
		assert_words(0, "imc_state", 8, range, 2);
		assert_memory_equal(host_imc_state(&size), "IMCS\0\0\0\1\0\0\0\x18\0\0\0\x58", 16);
		assert_int_equal(exported(16, 4), cores);
		assert_int_equal(of_core(0, 4), CHIP);
		assert_int_equal(of_core(4, 4), FIRST_HALF);
		assert_int_equal(of_core(12, 1), halves());
		for (size_t offset = 13; offset < 88; offset++)
			assert_int_equal(of_core(offset, 1), 0);
	}
}

TEST(the_state_export_follows_the_page_the_mode_and_the_calls)
{
	boot_running(machines);
	assert_int_equal(of_core(13, 1), 1);
	assert_int_equal(of_core(14, 1), 1);
	assert_int_equal(of_core(16, 8), PAGE);
	assert_start(TRACE, PIR + 1, SUCCESS);
	assert_int_equal(of_core(13, 1), 2);
	for (int i = 0; i < 300; i++)
		assert_stop(CORE, PIR, SUCCESS);
	assert_int_equal(of_core(13, 1), 0);
	assert_init(CORE, PAGE + 1, PIR, PARAMETER);
	assert_stop(CORE, 0, SUCCESS);

	assert_int_equal(of_core(24, 8), 3);
	assert_int_equal(of_core(32, 8), 2);
	assert_int_equal(of_core(40, 8), 300);
	assert_int_equal(of_core(48, 8), 1);
	assert_int_equal(of_core(56, 8), 0);
}

static void fail_a_stop(uint32_t pir)
{
	fake_xscom_inject((struct scom_fault){ .outcome = SCOM_FAILED });
	assert_stop(CORE, pir, HARDWARE);
	fake_xscom_heal();
}

TEST(the_state_export_keeps_the_last_failed_scom)
{
	uint64_t before;

	boot_running(machines);
	before = timebase();
	fail_a_stop(PIR);
	assert_int_equal(of_core(13, 1), 3);
	assert_stop(CORE, PIR, SUCCESS);
	assert_int_equal(of_core(56, 8), 1);
	assert_int_equal(of_core(64, 4), 0x11012200);
	assert_true((int32_t)of_core(68, 4) < 0);
	assert_int_equal(of_core(72, 8), ENGINE_STOPPED);
	assert_in_range(of_core(80, 8), before, timebase());
}

TEST(a_hardware_error_logs_the_cores_registers_raw_and_decoded)
{
	static const char *const lines[] = {
		"chip 8 core 4: writing 0xe000000000000000 to SCOM 0x11012200: failed",
		"core 4 HTM mode (0x11012200) = 0xe800000000000000: enabled, running",
		"core 4 IMA status (0x1101220a) = 0xa000000000000000: active 0, error 1, PDBAR error 1",
		"core 4 PDBAR (0x1101220b) = 0x0000000010000000: page 0x10000000",
		"core 4 event mask (0x24010aa8) = 0x0402010000000000: groups 0x010 0x020 0x040",
		"core 4 trace (0x24010aa9) = 0x7fffffc142020000: every 250 counts of CPMC2",
		"core 5 HTM mode (0x11012300) = 0xe000000000000000: enabled, stopped",
		"core 5 trace (0x25010aa9) is unreadable: chiplet offline",
	};

	boot_running(&machines[1]);
	fake_xscom_poke(CHIP, 0x1101220a, 0xa000000000000000);
	fake_xscom_inject((struct scom_fault){ .outcome = SCOM_OFFLINE, .reg = 0x25010aa9 });
	fake_processor_become(PIR + 1);
	fail_a_stop(PIR);
	for_each_item(line, lines)
		if (!fake_log_contains(*line))
			fail_msg("not logged: %s", *line);
}

TEST(a_dump_decodes_ibms_values_and_power10s_status)
{
	boot_running(&machines[6]);
	fake_xscom_poke(CHIP, 0x2101868a, 0x0020000000000000);
	fake_xscom_poke(CHIP, 0x2101468a, 0x0010000000000000);
	fail_a_stop(PIR);
	assert_true(fake_log_contains("(0x21018680) = 0x9000000000000000: enabled, running"));
	assert_true(fake_log_contains("(0x21014680) = 0x8000000000000000: enabled, stopped"));
	assert_true(
		fake_log_contains("0x0020000000000000: active 0, error 0, PDBAR error 0, started"));
	assert_true(fake_log_contains(
		"0x0010000000000000: active 0, error 0, PDBAR error 0, disabled"));
}

TEST(a_dump_reads_nothing_inside_a_core_that_may_be_asleep)
{
	boot_running(machines);
	fail_a_stop(PIR);
	assert_true(fake_log_contains("core 4 PDBAR"));
	assert_false(fake_log_contains("core 4 event mask"));
	assert_false(fake_log_contains("core 4 trace"));
}

static size_t failed_reads(void)
{
	const struct scom_journal *journal = fake_xscom_journal();
	size_t count = 0;

	for (size_t i = 0; i < journal->count; i++)
		count += !journal->accesses[i].is_write && journal->accesses[i].outcome != SCOM_OK;
	return count;
}

TEST(a_dump_ends_at_the_first_read_that_fails)
{
	boot_running(&machines[1]);
	fake_xscom_inject((struct scom_fault){ .outcome = SCOM_FAILED, .times = SCOM_FOR_EVER });
	assert_stop(CORE, PIR, HARDWARE);
	assert_int_equal(failed_reads(), 1);
}

TEST(stop_all_logs_a_failure_and_dumps_nothing)
{
	boot_running(machines);
	fake_xscom_inject((struct scom_fault){
		.outcome = SCOM_FAILED, .reg = 0x11012200, .chips = 1 << CHIP });
	assert_int_equal(timc_stop_all(), HARDWARE);
	assert_true(fake_log_contains("chip 8 core 4: writing"));
	assert_false(fake_log_contains("HTM mode"));
	assert_int_equal(of_core(56, 8), 1);
}

static void let_pass(uint64_t ticks)
{
	fake_timebase_set_step(ticks);
	timebase();
	fake_timebase_set_step(USECS(10));
}

TEST(a_core_is_dumped_once_in_ten_seconds_and_every_error_is_counted)
{
	boot_running(machines);
	fail_a_stop(PIR);
	fake_log_reset();
	for (int i = 0; i < 100; i++)
		fail_a_stop(PIR);
	let_pass(SECS(9));
	fail_a_stop(PIR);
	assert_int_equal(fake_log_count(LOG_LEVEL_INFO), 0);

	fail_a_stop(0);
	assert_true(fake_log_contains("chip 0 core 0"));

	let_pass(SECS(1));
	fail_a_stop(PIR);
	assert_true(fake_log_contains("errors since the last report: 101"));
	assert_int_equal(of_core(56, 8), 103);
}

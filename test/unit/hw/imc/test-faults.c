// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The core and trace calls with a SCOM failure of each kind at each point. */
#include "imc-rig.h"

struct scenario {
	void (*prepare)(const struct fake_machine *machine);
	int64_t (*call)(void);
	void (*check_failed)(const struct scom_fault *fault);
};

static int64_t init_core(void)
{
	return timc_init(CORE, OTHER_PAGE, PIR);
}

static int64_t init_trace(void)
{
	return timc_init(TRACE, 0, PIR);
}

static int64_t start_core(void)
{
	return timc_start(CORE, PIR);
}

static int64_t start_trace(void)
{
	return timc_start(TRACE, PIR);
}

static int64_t stop_core(void)
{
	return timc_stop(CORE, PIR);
}

static int64_t stop_trace(void)
{
	return timc_stop(TRACE, PIR);
}

/* What a retry must make the same as a call that never failed. */
struct settings {
	uint64_t values[2][3];
	uint64_t running;
};

static struct settings read_settings(void)
{
	struct settings settings = { .running = running_halves() };

	for (unsigned int i = 0; i < 2; i++) {
		struct engine_registers engine = fake_engine_registers(FIRST_HALF + i);

		settings.values[i][0] = fake_xscom_peek(CHIP, engine.pdbar);
		settings.values[i][1] = fake_xscom_peek(CHIP, engine.event_mask);
		settings.values[i][2] = fake_xscom_peek(CHIP, engine.trace);
	}
	return settings;
}

static void fail_once(const struct scenario *scenario, const struct fake_machine *machine,
		      const struct scom_fault *fault)
{
	scenario->prepare(machine);
	fake_xscom_inject(*fault);
	assert_int_equal(scenario->call(), HARDWARE);
	assert_int_equal(fake_xscom_journal()->hangs, 0);
	assert_true(fake_log_count(LOG_LEVEL_ERROR) && fake_log_contains("chip 8"));
	fake_xscom_heal();
	scenario->check_failed(fault);
}

static void try_fault(const struct scenario *scenario, const struct fake_machine *machine,
		      const struct scom_fault *fault, const struct settings *expected)
{
	struct settings found;

	fail_once(scenario, machine, fault);
	assert_int_equal(scenario->call(), SUCCESS);
	found = read_settings();
	assert_memory_equal(&found, expected, sizeof(found));

	/* Whatever may be running must be stopped by the next INIT (see the guard)... */
	fail_once(scenario, machine, fault);
	assert_init(CORE, PAGE, PIR, SUCCESS);

	/* ...and at the end. */
	fail_once(scenario, machine, fault);
	assert_int_equal(timc_stop_all(), SUCCESS);
	assert_int_equal(running_halves(), 0);
}

static void fail_everywhere(const struct scenario *scenario)
{
	/* Busy and a bad address must last, or the driver would get past them. */
	static const struct scom_fault faults[] = {
		{ .outcome = SCOM_FAILED },
		{ .outcome = SCOM_FAILED, .times = SCOM_FOR_EVER },
		{ .outcome = SCOM_PARTIAL_GOOD, .times = 2 },
		{ .outcome = SCOM_BAD_ADDRESS, .times = SCOM_FOR_EVER },
		{ .outcome = SCOM_CLOCK_ERROR, .times = 2, .write_lands = true },
		{ .outcome = SCOM_PARITY_ERROR, .write_lands = true },
		{ .outcome = SCOM_BUS_TIMEOUT, .times = SCOM_FOR_EVER, .write_lands = true },
		{ .outcome = SCOM_NO_REPLY, .write_lands = true },
		{ .outcome = SCOM_BUSY, .times = 3001 },
	};

	for_each_item(machine, machines) {
		struct settings expected;
		size_t points;

		scenario->prepare(machine);
		assert_int_equal(scenario->call(), SUCCESS);
		expected = read_settings();
		points = fake_xscom_journal()->count;
		assert_true(points >= halves());

		for_each_item(kind, faults) {
			struct scom_fault fault = *kind;

			for (; fault.after < points; fault.after++)
				try_fault(scenario, machine, &fault, &expected);
		}
	}
}

static void tried_to_stop_both_halves(const struct scom_fault *fault)
{
	(void)fault;
	for (unsigned int i = 0; i < halves(); i++)
		assert_true(writes_of(CHIP, fake_engine_registers(FIRST_HALF + i).htm_mode,
				      ENGINE_STOPPED));
}

static void core_is_not_set_up(const struct scom_fault *fault)
{
	tried_to_stop_both_halves(fault);
	assert_start(CORE, PIR, WRONG_STATE);
	assert_stop(NEST, PIR, SUCCESS);
}

static void start_is_undone(const struct scom_fault *fault)
{
	tried_to_stop_both_halves(fault);
	if (!fault->times)
		assert_int_equal(running_halves(), 0);
}

static void trace_is_not_set_up(const struct scom_fault *fault)
{
	(void)fault;
	assert_start(TRACE, PIR, WRONG_STATE);
}

static void core_still_counts(const struct scom_fault *fault)
{
	(void)fault;
	assert_int_equal(running_halves(), halves());
}

static void boot_with_page(const struct fake_machine *machine)
{
	boot(machine);
	assert_init(CORE, PAGE, PIR, SUCCESS);
	fake_xscom_clear_journal();
}

TEST(a_first_core_init_can_fail_anywhere)
{
	fail_everywhere(&(struct scenario){ boot, init_core, core_is_not_set_up });
}

TEST(core_init_on_a_running_core_can_fail_anywhere)
{
	fail_everywhere(&(struct scenario){ boot_running, init_core, core_is_not_set_up });
}

TEST(trace_init_can_fail_anywhere)
{
	fail_everywhere(&(struct scenario){ boot_with_page, init_trace, trace_is_not_set_up });
}

TEST(trace_init_on_a_running_core_can_fail_anywhere)
{
	fail_everywhere(&(struct scenario){ boot_running, init_trace, core_still_counts });
}

TEST(start_can_fail_anywhere)
{
	fail_everywhere(&(struct scenario){ boot_ready, start_core, start_is_undone });
	fail_everywhere(&(struct scenario){ boot_ready, start_trace, start_is_undone });
}

TEST(stop_can_fail_anywhere)
{
	fail_everywhere(&(struct scenario){ boot_running, stop_core, tried_to_stop_both_halves });
	fail_everywhere(&(struct scenario){ boot_running, stop_trace, tried_to_stop_both_halves });
}

TEST(a_half_that_will_not_stop_keeps_both_pages_where_they_are)
{
	boot_running(&machines[1]);
	fake_xscom_inject((struct scom_fault){
		.outcome = SCOM_CLOCK_ERROR, .reg = 0x11012300, .times = SCOM_FOR_EVER });
	assert_stop(CORE, PIR, HARDWARE);
	assert_init(CORE, OTHER_PAGE, PIR, HARDWARE);
	assert_int_equal(fake_xscom_peek(CHIP, 0x1101220b), PAGE);
	assert_int_equal(fake_xscom_peek(CHIP, 0x1101230b), PAGE);
	assert_true(fake_log_contains("to SCOM 0x11012300: "));
}

TEST(stop_all_goes_past_a_failure_reports_it_and_can_be_repeated)
{
	for_each_item(machine, machines) {
		boot_running(machine);
		assert_init(CORE, PAGE, 0, SUCCESS);
		assert_start(CORE, 0, SUCCESS);
		fake_xscom_inject((struct scom_fault){ .outcome = SCOM_FAILED, .chips = 1 });
		assert_int_equal(timc_stop_all(), HARDWARE);
		assert_int_equal(running_halves(), 0);
		assert_true(fake_engine_is_running(0, 0));
		assert_start(CORE, 0, WRONG_STATE);

		assert_int_equal(timc_stop_all(), SUCCESS);
		assert_false(fake_engine_is_running(0, 0));
	}
}

TEST(an_offline_quad_counts_as_stopped)
{
	for_each_item(machine, machines) {
		boot_running(machine);
		fake_engine_power_off_quad(CHIP, FIRST_HALF);
		assert_stop(CORE, PIR, SUCCESS);
		assert_int_equal(timc_stop_all(), SUCCESS);
		assert_int_equal(fake_log_count(LOG_LEVEL_INFO), 0);
		assert_int_equal(
			writes_of(CHIP, fake_engine_registers(FIRST_HALF).htm_mode, ENGINE_STOPPED),
			1);
	}
}

TEST(an_offline_quad_can_be_neither_started_nor_set_up)
{
	for_each_item(machine, machines) {
		boot_ready(machine);
		fake_engine_power_off_quad(CHIP, FIRST_HALF);
		assert_start(CORE, PIR, HARDWARE);
		assert_true(fake_log_contains("chiplet offline"));
		assert_init(TRACE, 0, PIR, HARDWARE);
		assert_init(CORE, PAGE, PIR, HARDWARE);
		assert_int_equal(running_halves(), 0);
	}
}

TEST(stop_all_disables_an_engine_that_it_cannot_read)
{
	uint32_t htm_mode;

	boot(machines);
	htm_mode = fake_engine_registers(FIRST_HALF).htm_mode;
	fake_xscom_poke(CHIP, htm_mode, ENGINE_RUNNING);
	fake_xscom_inject(
		(struct scom_fault){ .outcome = SCOM_FAILED, .reg = htm_mode, .chips = 1 << CHIP });
	assert_int_equal(timc_stop_all(), SUCCESS);
	assert_int_equal(fake_xscom_peek(CHIP, htm_mode), 0);
}

TEST(stop_all_reports_an_engine_that_it_can_neither_read_nor_write)
{
	boot(&machines[1]);
	fake_xscom_poke(CHIP, 0x11012300, ENGINE_RUNNING);
	fake_xscom_inject((struct scom_fault){
		.outcome = SCOM_FAILED, .reg = 0x11012200, .chips = 1 << CHIP, .times = 2 });
	assert_int_equal(timc_stop_all(), HARDWARE);
	assert_int_equal(running_halves(), 0);
	assert_true(fake_log_contains("writing 0x0000000000000000 to SCOM 0x11012200"));
}

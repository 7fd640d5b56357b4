// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The XSCOM driver against the HMER protocol, and its two OPAL calls. */
#include <setjmp.h>

#include "deadline.h"
#include "fake-processor.h"
#include "fake-ram.h"
#include "imc-rig.h"
#include "xscom.h"

#define REG	   0xf000f
#define VALUE	   0x0123456789abcdeful
#define WORKAROUND 0x20010800

#define assert_resets(n) assert_int_equal(fake_xscom_journal()->engine_resets, n)

static int64_t write_to(uint32_t reg)
{
	return xscom_write(chip_find(CHIP), reg, VALUE);
}

static void boot_failing(uint32_t pvr, enum scom_outcome outcome, unsigned int times)
{
	boot(&(struct fake_machine){ .pvr = pvr, .chips = 1 << CHIP });
	fake_xscom_inject((struct scom_fault){
		.outcome = SCOM_BAD_ADDRESS, .reg = WORKAROUND, .times = SCOM_FOR_EVER });
	fake_xscom_inject((struct scom_fault){ .outcome = outcome, .times = times });
}

TEST(an_access_reaches_one_register_of_one_chip_without_waiting)
{
	uint64_t value = 0, start;

	boot(machines);
	start = fake_timebase_peek();
	assert_int_equal(write_to(REG), SUCCESS);
	assert_int_equal(fake_xscom_peek(CHIP, REG), VALUE);
	assert_int_equal(xscom_read(chip_find(CHIP), REG, &value), SUCCESS);
	assert_int_equal(value, VALUE);
	assert_accesses(2);
	assert_int_equal(fake_timebase_peek(), start);
}

TEST(each_failure_has_its_own_result_and_leaves_the_engine_usable)
{
	static const struct {
		enum scom_outcome outcome;
		int64_t result;
		const char *name;
	} cases[] = {
		{ SCOM_FAILED, -6, "failed" },
		{ SCOM_OFFLINE, -14, "chiplet offline" },
		{ SCOM_PARTIAL_GOOD, -25, "chiplet not configured" },
		{ SCOM_BAD_ADDRESS, -26, "bad address" },
		{ SCOM_CLOCK_ERROR, -27, "clock error" },
		{ SCOM_PARITY_ERROR, -28, "parity error" },
		{ SCOM_BUS_TIMEOUT, -29, "bus timeout" },
		{ SCOM_NO_REPLY, -33, "no reply" },
	};

	for_each_item(c, cases) {
		uint64_t value = 7;

		boot_failing(FAKE_POWER9, c->outcome, 2);
		assert_int_equal(write_to(REG), c->result);
		assert_int_equal(xscom_read(chip_find(CHIP), REG, &value), c->result);
		assert_int_equal(value, 7);
		assert_resets(2);
		assert_int_equal(write_to(REG), SUCCESS);
		assert_string_equal(xscom_error_name(c->result), c->name);
	}
	assert_string_equal(xscom_error_name(SUCCESS), "no error");
}

TEST(a_reset_begins_on_the_issuing_chip_and_ends_on_the_target)
{
	boot_failing(FAKE_POWER10, SCOM_PARITY_ERROR, 1);
	fake_processor_become(PIR);
	assert_int_equal(xscom_write(chip_find(0), REG, VALUE), -28);
	assert_int_equal(writes_of(CHIP, 0x90018, 0), 1);
	assert_int_equal(writes_of(0, 0x90012, 0), 1);
	assert_int_equal(writes_of(0, 0x90013, 0), 1);
	assert_accesses(4);
}

TEST(a_failed_reset_keeps_the_first_error_and_a_later_one_recovers)
{
	boot_failing(FAKE_POWER10, SCOM_CLOCK_ERROR, 1);
	fake_xscom_inject((struct scom_fault){ .outcome = SCOM_NO_REPLY, .reg = 0x90012 });
	assert_int_equal(write_to(REG), -27);
	assert_int_equal(write_to(REG), -33);
	assert_int_equal(fake_xscom_journal()->hangs, 1);
	assert_int_equal(write_to(REG), SUCCESS);
}

TEST(stale_status_is_cleared_and_other_hmer_events_are_kept)
{
	const uint64_t status = 0x00c0070000000000;

	boot_failing(FAKE_POWER9, SCOM_OFFLINE, 1);
	fake_hmer_post(UINT64_MAX, 0, 0);
	assert_int_equal(hmer_read(), UINT64_MAX);
	assert_int_equal(write_to(REG), -14);
	assert_int_equal(hmer_read() | status, UINT64_MAX);
}

TEST(a_busy_engine_is_retried_with_a_reset_and_a_pause_after_each_1000)
{
	static const struct {
		unsigned int busy, resets;
	} cases[] = { { 1, 0 }, { 999, 0 }, { 1500, 1 }, { 3000, 2 } };

	for_each_item(c, cases) {
		boot_failing(FAKE_POWER9, SCOM_BUSY, c->busy);
		fake_timebase_set_step(USECS(1));
		assert_int_equal(write_to(REG), SUCCESS);
		assert_int_equal(writes_of(CHIP, REG, VALUE), c->busy + 1);
		assert_resets(c->resets);
		assert_int_equal(fake_timebase_peek() / MSECS(10), c->resets);
	}
}

TEST(an_engine_that_stays_busy_is_given_up_after_3000_retries)
{
	boot_failing(FAKE_POWER9, SCOM_BUSY, SCOM_FOR_EVER);
	assert_int_equal(write_to(REG), -2);
	assert_int_equal(writes_of(CHIP, REG, VALUE), 3001);
}

TEST(a_retried_read_gives_the_value_of_the_good_attempt)
{
	uint64_t value = 0;

	boot_failing(FAKE_POWER9, SCOM_BUSY, 3);
	fake_xscom_poke(CHIP, REG, VALUE);
	assert_int_equal(xscom_read(chip_find(CHIP), REG, &value), SUCCESS);
	assert_int_equal(value, VALUE);
}

TEST(the_power9_erratum_is_worked_round_up_to_ten_times)
{
	static const uint32_t affected[] = { 0x20010a00, 0x20010abf, 0x37010aa8 };

	for_each_item(reg, affected) {
		boot_failing(FAKE_POWER9, SCOM_BAD_ADDRESS, 10);
		assert_int_equal(write_to(*reg), SUCCESS);
		assert_int_equal(writes_of(CHIP, WORKAROUND, 0), 10);
		assert_resets(20);

		boot_failing(FAKE_POWER9, SCOM_BAD_ADDRESS, SCOM_FOR_EVER);
		assert_int_equal(write_to(*reg), -26);
		assert_int_equal(writes_of(CHIP, *reg, VALUE), 11);
		assert_int_equal(write_to(REG), -26);
		assert_int_equal(fake_xscom_journal()->hangs, 0);
	}
}

TEST(the_workaround_is_not_tried_for_other_registers_codes_or_generations)
{
	static const struct {
		uint32_t pvr, reg;
		enum scom_outcome outcome;
	} cases[] = {
		{ FAKE_POWER9, 0x200109ff, SCOM_BAD_ADDRESS },
		{ FAKE_POWER9, 0x20010ac0, SCOM_BAD_ADDRESS },
		{ FAKE_POWER9, 0x1f010aa8, SCOM_BAD_ADDRESS },
		{ FAKE_POWER9, 0x38010aa8, SCOM_BAD_ADDRESS },
		{ FAKE_POWER9, 0x20010aa8, SCOM_PARITY_ERROR },
		{ FAKE_POWER10, 0x20010aa8, SCOM_BAD_ADDRESS },
	};

	for_each_item(c, cases) {
		boot_failing(c->pvr, c->outcome, 1);
		assert_int_not_equal(write_to(c->reg), SUCCESS);
		assert_int_equal(writes_of(CHIP, WORKAROUND, 0), 0);
	}
}

TEST(a_late_reply_is_waited_for_whether_good_or_bad)
{
	boot(machines);
	fake_xscom_inject((struct scom_fault){ .outcome = SCOM_OK, .delay = MSECS(1) });
	fake_xscom_inject((struct scom_fault){ .outcome = SCOM_OFFLINE, .delay = MSECS(1) });
	assert_int_equal(write_to(REG), SUCCESS);
	assert_int_equal(write_to(REG), -14);
}

TEST(the_wait_for_a_reply_is_bounded)
{
	boot_failing(FAKE_POWER9, SCOM_NO_REPLY, SCOM_FOR_EVER);
	assert_int_equal(write_to(REG), -33);
	assert_in_range(fake_timebase_peek(), MSECS(1), SECS(1));
}

TEST(a_thread_that_slept_through_the_deadline_polls_once_more)
{
	boot(machines);
	fake_timebase_set_step(SECS(60));
	fake_xscom_inject((struct scom_fault){ .outcome = SCOM_OK, .delay = SECS(90) });
	assert_int_equal(write_to(REG), SUCCESS);
}

TEST(the_opal_calls_write_and_read_back_big_endian)
{
	static const uint64_t buffers[] = { PAGE, PAGE + 0x13, 0xc000000000000000 + OTHER_PAGE };

	boot(machines);
	assert_int_equal(opal_xscom_write(CHIP, 0x7fffffff, VALUE), SUCCESS);
	assert_int_equal(fake_xscom_peek(CHIP, 0x7fffffff), VALUE);
	for_each_item(buffer, buffers) {
		assert_int_equal(opal_xscom_read(CHIP, 0x7fffffff, *buffer), SUCCESS);
		assert_memory_equal(real_pointer((uint32_t)*buffer),
				    "\x01\x23\x45\x67\x89\xab\xcd\xef", 8);
	}
}

TEST(the_opal_calls_pass_a_failure_on_and_leave_the_buffer_alone)
{
	boot_failing(FAKE_POWER9, SCOM_PARTIAL_GOOD, 2);
	fake_ram_store(PAGE, 7);
	assert_int_equal(opal_xscom_write(CHIP, REG, VALUE), -25);
	assert_int_equal(opal_xscom_read(CHIP, REG, PAGE), -25);
	assert_int_equal(fake_ram_load(PAGE), 7);
}

TEST(the_opal_calls_refuse_bad_arguments_before_any_access)
{
	static const struct {
		uint64_t chip, reg;
		int64_t result;
	} targets[] = {
		{ 1, REG, PARAMETER },
		{ 16, REG, PARAMETER },
		{ 1ul << 32, REG, PARAMETER },
		{ 0, 0x80000000, PARAMETER },
		{ 0, 1ul << 32 | REG, PARAMETER },
		{ 0, 1ul << 63 | REG, -7 },
	};
	static const uint64_t buffers[] = { 0, FIRMWARE_BASE, FIRMWARE_BASE - 7, FAKE_RAM_SIZE,
					    UINT64_MAX - 3 };

	boot(machines);
	for_each_item(t, targets) {
		assert_int_equal(opal_xscom_read(t->chip, t->reg, PAGE), t->result);
		assert_int_equal(opal_xscom_write(t->chip, t->reg, VALUE), t->result);
	}
	for_each_item(buffer, buffers)
		assert_int_equal(opal_xscom_read(0, REG, *buffer), PARAMETER);
	assert_accesses(0);
}

TEST(a_briefly_busy_unit_goes_unnoticed_by_an_imc_call)
{
	boot_ready(machines);
	fake_xscom_inject((struct scom_fault){ .outcome = SCOM_BUSY, .times = 5 });
	assert_start(CORE, PIR, SUCCESS);
	assert_int_equal(running_halves(), 1);
	assert_int_equal(fake_log_count(LOG_LEVEL_INFO), 0);
}

TEST(the_power9_workaround_pauses_10_us_after_each_reset)
{
	const struct scom_journal *journal = fake_xscom_journal();
	unsigned int pauses = 0;

	boot_failing(FAKE_POWER9, SCOM_BAD_ADDRESS, 1);
	fake_timebase_set_step(USECS(1));
	assert_int_equal(write_to(0x20010aa8), SUCCESS);
	for (size_t i = 1; i < journal->count; i++)
		pauses += journal->accesses[i - 1].reg == 0x90013 &&
			  journal->accesses[i].time - journal->accesses[i - 1].time >= USECS(10);
	assert_int_equal(pauses, 2);
}

/* Its success replaces the status of the access that it interrupts. */
static void interrupt_with_a_write(const struct scom_access *write)
{
	(void)write;
	fake_xscom_watch_after(NULL);
	assert_int_equal(xscom_write(chip_find(CHIP), REG + 1, 1), SUCCESS);
}

TEST(a_write_whose_failure_an_interrupting_call_hid_is_made_again)
{
	boot_failing(FAKE_POWER10, SCOM_PARITY_ERROR, 1);
	fake_xscom_watch_after(interrupt_with_a_write);
	assert_int_equal(write_to(REG), SUCCESS);
	assert_int_equal(fake_xscom_peek(CHIP, REG), VALUE);
	assert_int_equal(fake_xscom_journal()->hangs, 0);
}

static void interrupt_twice(const struct scom_access *write)
{
	if (write->reg != REG)
		return;
	interrupt_with_a_write(write);
	if (writes_of(CHIP, REG, VALUE) < 2)
		fake_xscom_watch_after(interrupt_twice);
}

TEST(a_write_that_is_interrupted_twice_is_made_three_times)
{
	boot(machines);
	fake_xscom_watch_after(interrupt_twice);
	assert_int_equal(write_to(REG), SUCCESS);
	assert_int_equal(writes_of(CHIP, REG, VALUE), 3);
}

static void interrupt_every_time(const struct scom_access *write)
{
	if (write->reg != REG)
		return;
	interrupt_with_a_write(write);
	fake_xscom_watch_after(interrupt_every_time);
}

TEST(a_write_that_is_always_interrupted_ends_as_busy)
{
	boot(machines);
	fake_xscom_watch_after(interrupt_every_time);
	assert_int_equal(write_to(REG), -2);
}

/* Recovery begins by reading the clock. */
static void write_next_register(uint64_t now)
{
	(void)now;
	fake_timebase_watch(NULL);
	assert_int_equal(write_to(0x20010aa9), SUCCESS);
}

TEST(a_call_that_lost_the_lock_does_not_recover_without_it)
{
	boot(machines);
	fake_xscom_inject((struct scom_fault){ .outcome = SCOM_BUSY, .reg = 0x20010aa8 });
	fake_timebase_watch(write_next_register);
	assert_int_equal(write_to(0x20010aa8), SUCCESS);
	assert_int_equal(fake_xscom_peek(CHIP, 0x20010aa8), VALUE);
	assert_int_equal(fake_xscom_journal()->hangs, 0);
}

TEST(slow_retries_end_before_the_lock_could_be_taken_over)
{
	static const struct scom_fault faults[] = {
		{ .outcome = SCOM_BUSY, .times = SCOM_FOR_EVER, .delay = MSECS(1) },
		{ .outcome = SCOM_BAD_ADDRESS, .times = SCOM_FOR_EVER },
	};

	for_each_item(fault, faults) {
		uint64_t start;

		boot(machines);
		fake_xscom_inject(*fault);
		fake_timebase_set_step(MSECS(fault->delay ? 1 : 20));
		start = fake_timebase_peek();
		assert_int_not_equal(write_to(0x20010aa8), SUCCESS);
		assert_in_range(fake_timebase_peek() - start, MSECS(500), MSECS(900));
	}
}

static jmp_buf after_death;

static void die(const struct scom_access *write)
{
	(void)write;
	fake_xscom_watch_after(NULL);
	longjmp(after_death, 1);
}

TEST(a_takeover_resets_the_chip_on_which_a_dead_thread_left_a_failed_write)
{
	boot_failing(FAKE_POWER9, SCOM_PARITY_ERROR, 1);
	fake_timebase_set_step(MSECS(1));
	fake_xscom_watch_after(die);
	if (!setjmp(after_death))
		assert_int_equal(write_to(REG), SUCCESS);
	fake_processor_become(4);
	assert_int_equal(xscom_write(chip_find(0), REG, VALUE), SUCCESS);
	assert_int_equal(write_to(REG), SUCCESS);
	assert_int_equal(fake_xscom_journal()->hangs, 0);
}

static void interrupt_once_time_passes(uint64_t now)
{
	(void)now;
	fake_timebase_watch(NULL);
	interrupt_with_a_write(NULL);
}

static void interrupt_next_access(void)
{
	fake_xscom_inject((struct scom_fault){ .outcome = SCOM_NO_REPLY, .reg = REG });
	fake_timebase_watch(interrupt_once_time_passes);
}

TEST(an_interrupted_access_is_repeated_for_the_firmware_and_busy_for_the_os)
{
	uint64_t value = 0;

	boot(machines);
	fake_xscom_poke(CHIP, REG, VALUE);
	interrupt_next_access();
	assert_int_equal(xscom_read(chip_find(CHIP), REG, &value), SUCCESS);
	assert_int_equal(value, VALUE);

	interrupt_next_access();
	assert_int_equal(opal_xscom_read(CHIP, REG, PAGE), -2);
	assert_int_equal(fake_ram_load(PAGE), 0);
	interrupt_next_access();
	assert_int_equal(opal_xscom_write(CHIP, REG, 1), -2);
	assert_int_equal(writes_of(CHIP, REG, 1), 1);
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Calls that come while another call holds the core's lock and makes no progress. The all-states
 * exploration tries every such pair; these tests are about the time that they take and the log.
 */
#include <setjmp.h>

#include "deadline.h"
#include "fake-processor.h"
#include "hw/imc/machine.h"
#include "imc-rig.h"
#include "imc-state.h"

static void (*meanwhile)(void);

static void run_meanwhile(const struct scom_access *write)
{
	uint32_t holder = processor_id();

	(void)write;
	fake_xscom_watch_after(NULL);
	fake_timebase_set_step(MSECS(1));
	meanwhile();
	fake_processor_become(holder);
}

/* Runs @calls when a START on a fused core has started its first half. */
static void interrupt_start_with(void (*calls)(void))
{
	boot_ready(&machines[1]);
	meanwhile = calls;
	fake_xscom_watch_after(run_meanwhile);
	assert_start(CORE, PIR, SUCCESS);
}

#define assert_takes(least, most, statement)                                \
	do {                                                                \
		uint64_t start = fake_timebase_peek();                      \
		statement;                                                  \
		assert_in_range(fake_timebase_peek() - start, least, most); \
	} while (0)

static const struct imc_core_state *record(void)
{
	size_t size;
	const struct imc_state_header *header = host_imc_state(&size);
	const struct imc_core_state *core = (const void *)(header + 1);

	while (from_be32(core->pir) != PIR)
		core++;
	return core;
}

static void stop_on_the_same_thread(void)
{
	assert_takes(0, MSECS(10), assert_stop(CORE, PIR, SUCCESS));
	assert_int_equal(running_halves(), 0);
	assert_int_equal(record()->mode, IMC_MODE_UNKNOWN);
}

TEST(a_stop_that_interrupts_a_start_wins_without_waiting)
{
	interrupt_start_with(stop_on_the_same_thread);
	assert_int_equal(running_halves(), 0);
	assert_int_equal(record()->mode, IMC_MODE_STOPPED);
	assert_int_equal(from_be64(record()->calls[IMC_CALL_STOP]), 1);
	assert_start(CORE, PIR, SUCCESS);
	assert_int_equal(running_halves(), 2);
}

/* The host may wait a second for its own lock too. */
static void leave_from_another_thread(void)
{
	fake_processor_become(PIR + 1);
	assert_takes(MSECS(990), MSECS(2100), assert_stop(CORE, PIR, SUCCESS));
	assert_takes(0, MSECS(100), assert_int_equal(timc_stop_all(), SUCCESS));
	assert_int_equal(running_halves(), 0);
	assert_int_equal(record()->page, 0);
}

TEST(a_dying_kernel_waits_once_for_a_stopped_holder_which_is_logged_once)
{
	interrupt_start_with(leave_from_another_thread);
	assert_true(fake_log_contains("chip 8 core 4: PIR 0x0 has not finished its call"));
	assert_int_equal(fake_log_count(LOG_LEVEL_INFO), 1);
	assert_int_equal(running_halves(), 0);
	assert_start(CORE, PIR, WRONG_STATE);
}

static void stop_all_at_once(const struct scom_access *write)
{
	(void)write;
	fake_xscom_watch_after(NULL);
	assert_int_equal(timc_stop_all(), SUCCESS);
}

TEST(an_init_that_stop_all_interrupted_leaves_no_page)
{
	boot_ready(machines);
	fake_xscom_watch_after(stop_all_at_once);
	assert_init(CORE, OTHER_PAGE, PIR, SUCCESS);
	assert_start(CORE, PIR, WRONG_STATE);
}

static void init_and_start_from_another_thread(void)
{
	fake_processor_become(PIR + 1);
	fake_xscom_clear_journal();
	assert_takes(SECS(29), SECS(31), assert_init(CORE, OTHER_PAGE, PIR, HARDWARE));
	assert_takes(0, MSECS(10), assert_start(CORE, PIR, HARDWARE));
	assert_accesses(0);
}

TEST(init_and_start_give_up_on_a_stopped_holder_after_30_s_and_change_nothing)
{
	interrupt_start_with(init_and_start_from_another_thread);
	assert_int_equal(running_halves(), 2);
	assert_int_equal(from_be64(record()->page), PAGE);
	assert_int_equal(from_be64(record()->refusals), 2);
}

static jmp_buf after_death;

static void die(const struct scom_access *write)
{
	(void)write;
	fake_xscom_watch_after(NULL);
	longjmp(after_death, 1);
}

static void die_in_stop(uint32_t thread, uint32_t pir)
{
	fake_processor_become(thread);
	fake_xscom_watch_after(die);
	if (!setjmp(after_death))
		timc_stop(CORE, pir);
}

TEST(stop_all_waits_once_for_many_stopped_holders)
{
	boot(machines);
	fake_timebase_set_step(MSECS(1));
	for (uint32_t pir = 0; pir < 32; pir += 4)
		die_in_stop(pir, pir);
	fake_processor_become(PIR);
	assert_takes(MSECS(900), MSECS(2500), assert_int_equal(timc_stop_all(), SUCCESS));
}

static void let_go(uint64_t now)
{
	(void)now;
	core_find(PIR)->lock.word = LOCK_FREE;
	fake_timebase_watch(NULL);
}

/* Another thread has the core's lock until a waiter looks at the clock. */
static void hold_the_lock_briefly(void)
{
	core_find(PIR)->lock.word = PIR;
	fake_timebase_watch(let_go);
}

TEST(each_call_waits_for_a_holder_that_lets_go)
{
	boot(machines);
	hold_the_lock_briefly();
	assert_init(CORE, PAGE, PIR, SUCCESS);
	hold_the_lock_briefly();
	assert_start(CORE, PIR, SUCCESS);
	assert_int_equal(running_halves(), 1);
	hold_the_lock_briefly();
	assert_stop(CORE, PIR, SUCCESS);
	assert_int_equal(record()->mode, IMC_MODE_STOPPED);
}

static void stop_and_then_break_the_core(void)
{
	assert_stop(CORE, PIR, SUCCESS);
	fake_xscom_inject((struct scom_fault){ .outcome = SCOM_CLOCK_ERROR,
					       .reg = 0x11012300,
					       .after = 1,
					       .times = SCOM_FOR_EVER });
}

TEST(a_holder_that_cannot_stop_the_engine_again_reports_it)
{
	interrupt_start_with(stop_and_then_break_the_core);
	assert_int_equal(record()->mode, IMC_MODE_UNKNOWN);
	assert_true(fake_log_contains("to SCOM 0x11012300: "));
}

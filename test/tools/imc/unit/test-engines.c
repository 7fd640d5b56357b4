// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* A monitor among engines that stop, fail to start, or are wanted by others. */
#include <errno.h>

#include "external/imc/engines/cores.h"
#include "external/imc/engines/source.h"
#include "machine.h"
#include "samples.h"

#define INSTRUCTIONS_PER_COUNT 512L

static struct source *source;
static const struct sample *sample;

static void start(void)
{
	source_be_monitor();
	source = machine_source();
}

static void boot_and_start(void)
{
	machine_boot("power9");
	start();
}

static void sample_after(double seconds)
{
	machine_wait(seconds);
	sample = source->sample(source);
}

/* Most tests are about core 1 of chip 0. */
static const struct reading *instructions(void)
{
	return reading_at(sample, 0, 1, INSTRUCTIONS);
}

static void run(int64_t counts)
{
	machine_count("core_imc", "CPM_NON_IDLE_INST", 0, 1, counts);
}

static void assert_it_counts(void)
{
	run(7);
	sample_after(1);
	assert_int_equal(instructions()->gap, GAP_NONE);
	assert_int_equal(instructions()->amount, 7 * INSTRUCTIONS_PER_COUNT);
}

static void assert_the_rest_is_available(void)
{
	assert_int_equal(reading_at(sample, 0, 0, INSTRUCTIONS)->gap, GAP_NONE);
	assert_int_equal(reading_at(sample, 0, 0, MEMORY_READ)->gap, GAP_NONE);
}

static void stand_still_for(double seconds)
{
	machine_core(0, 1)->stands_still = true;
	machine_wait(seconds);
	machine_core(0, 1)->stands_still = false;
}

TEST(a_sample_interrupts_a_core_once)
{
	boot_and_start();
	machine_core(0, 1)->interrupts = 0;
	sample_after(5);
	assert_int_equal(machine_core(0, 1)->interrupts, 1);
}

TEST(an_engine_that_stands_still_is_not_an_idle_core)
{
	static const char *const processors[] = { "power9", "power10" };

	for_each_item(processor, processors) {
		machine_boot(*processor);
		machine_core(0, 1)->stands_still = true;
		start();
		for (int i = 0; i < 3; i++) {
			sample_after(1);
			assert_int_equal(instructions()->gap, GAP_CORE_STOPPED);
			assert_the_rest_is_available();
		}
	}
}

TEST(an_engine_that_stood_still_for_a_part_costs_that_interval)
{
	boot_and_start();
	stand_still_for(0.1);
	sample_after(0.9);
	assert_int_equal(instructions()->gap, GAP_CORE_STOPPED);
	assert_it_counts();
}

TEST(an_engine_that_another_program_has_stopped_is_started_again)
{
	boot_and_start();
	machine_core(0, 1)->users = 0;
	sample_after(1);
	assert_int_equal(instructions()->gap, GAP_CORE_STOPPED);
	sample_after(1);
	assert_int_not_equal(instructions()->gap, GAP_NONE);
	assert_it_counts();
}

TEST(without_a_clock_the_instructions_must_move)
{
	machine_boot("power9");
	machine_remove(PMU_FOLDER "/core_imc/events/CPM_32MHZ_CYC");
	start();
	sample_after(1);
	assert_int_equal(instructions()->gap, GAP_CORE_STOPPED);
	sample_after(1);
	assert_int_not_equal(instructions()->gap, GAP_NONE);
	assert_it_counts();
}

/* CPU 1 is that core. Its idle time is in hundredths of a second. */
static void put_idle_time(int ticks)
{
	AUTO_FREE char *text =
		format_text("cpu  0 0 0 9 0\ncpu1 0 0 0 %d 0\nintr 5\n", 100 + ticks);

	machine_put(text, "/proc/stat");
}

static void start_with_deep_stop(void)
{
	machine_boot("power9");
	machine_put("stop4\n", CPU_FOLDER "/cpu0/cpuidle/state3/name");
	put_idle_time(0);
	start();
}

TEST(a_clock_may_stand_still_while_its_core_sleeps_deeply)
{
	start_with_deep_stop();
	stand_still_for(0.8);
	put_idle_time(80);
	sample_after(0.2);
	assert_int_equal(instructions()->gap, GAP_NONE);

	stand_still_for(0.8);
	put_idle_time(80 + 60);
	sample_after(0.2);
	assert_int_equal(instructions()->gap, GAP_CORE_STOPPED);
}

TEST(sleep_does_not_excuse_an_engine_that_stopped_before_the_work)
{
	start_with_deep_stop();
	machine_wait(0.8);
	put_idle_time(80);
	machine_core(0, 1)->stands_still = true;
	sample_after(0.2);
	assert_int_equal(instructions()->gap, GAP_CORE_STOPPED);
}

TEST(an_interval_below_the_posting_period_gives_no_zero)
{
	boot_and_start();
	run(2);
	sample_after(0);
	assert_int_equal(instructions()->gap, GAP_NONE);
	assert_int_equal(reading_at(sample, 0, 1, USER_INSTRUCTIONS)->gap, GAP_NOT_POSTED);
}

TEST(a_core_that_cannot_start_costs_only_itself_and_is_tried_again)
{
	static const int errors[] = { ENXIO, EPERM, ENODEV, ENOENT };

	for_each_item(error, errors) {
		machine_boot("power9");
		machine_core(0, 1)->start_error = *error;
		start();
		sample_after(1);
		assert_int_equal(instructions()->gap, GAP_NOT_STARTED);
		assert_the_rest_is_available();
		machine_core(0, 1)->start_error = 0;
		sample_after(11);
		assert_it_counts();
	}
}

TEST(no_core_event_is_tried_beside_a_thread_event)
{
	machine_boot("power9");
	machine_set_thread_user(true);
	start();
	sample_after(2);
	assert_int_equal(instructions()->gap, GAP_CORES_TAKEN);
	assert_int_equal(reading_at(sample, 0, 0, MEMORY_READ)->gap, GAP_NONE);
	assert_int_equal(machine_core(0, 0)->users + machine_core(0, 1)->users, 0);

	machine_set_thread_user(false);
	sample_after(1);
	assert_int_equal(instructions()->gap, GAP_CORES_TAKEN);
	assert_it_counts();
}

TEST(a_loan_needs_no_sample_and_keeps_the_totals)
{
	boot_and_start();
	run(3);
	/* This gets Linux's consent at once, so that it does not wait for the keeper. */
	cores_borrow(CORE_IMC);
	machine_wait(0.2);
	cores_borrow(TRACE_IMC);
	run(1000);
	sample_after(1);
	assert_int_equal(instructions()->gap, GAP_LENT);
	assert_int_equal(reading_at(sample, 0, 0, MEMORY_READ)->gap, GAP_NONE);

	cores_give_back();
	machine_wait(0.2);
	assert_true(machine_core(0, 1)->users > 0);
	sample_after(1);
	assert_int_equal(instructions()->gap, GAP_LENT);
	assert_it_counts();
	assert_int_equal(instructions()->total, (3 + 7) * INSTRUCTIONS_PER_COUNT);
}

TEST(dead_events_are_closed_before_they_can_stop_another_programs_engine)
{
	boot_and_start();
	machine_set_online(0, 1, false);
	machine_set_online(0, 1, true);
	machine_wait(0.2);
	machine_core(0, 1)->users++;
	sample_after(1);
	assert_int_equal(machine_core(0, 1)->users, machine_core(0, 0)->users + 1);
}

TEST(a_nest_that_was_cleared_is_not_available_even_if_it_has_caught_up)
{
	boot_and_start();
	machine_wait(0.05);
	machine_clear_nest(0);
	sample_after(100);
	assert_int_equal(reading_at(sample, 0, 0, MEMORY_READ)->gap, GAP_WENT_BACK);
	assert_int_equal(reading_at(sample, 1, 0, MEMORY_READ)->gap, GAP_NONE);
	sample_after(1);
	assert_int_equal(reading_at(sample, 0, 0, MEMORY_READ)->gap, GAP_NONE);
}

TEST(a_nest_that_paused_for_a_part_costs_that_interval)
{
	boot_and_start();
	machine_wait(2);
	machine_set_microcode(0, false);
	machine_wait(2);
	machine_set_microcode(0, true);
	sample_after(1);
	assert_int_equal(reading_at(sample, 0, 0, MEMORY_READ)->gap, GAP_NEST_STOPPED);
	assert_int_equal(reading_at(sample, 1, 0, MEMORY_READ)->gap, GAP_NONE);
	sample_after(1);
	assert_int_equal(reading_at(sample, 0, 0, MEMORY_READ)->gap, GAP_NONE);
}

TEST(a_nest_that_linux_has_paused_under_its_events_is_started_again)
{
	boot_and_start();
	machine_release_nest(0);
	sample_after(1);
	assert_int_equal(reading_at(sample, 0, 0, MEMORY_READ)->gap, GAP_NEST_STOPPED);
	sample_after(1);
	sample_after(1);
	assert_int_equal(reading_at(sample, 0, 0, MEMORY_READ)->gap, GAP_NONE);
}

/* Linux counts nothing while it moves a nest's events to another CPU. */
TEST(a_nest_whose_cpu_has_left_costs_that_interval)
{
	boot_and_start();
	machine_set_online(0, 0, false);
	machine_set_online(0, 0, true);
	sample_after(1);
	assert_int_equal(reading_at(sample, 0, 0, MEMORY_READ)->gap, GAP_LOST_THREAD);
	assert_int_equal(reading_at(sample, 1, 0, MEMORY_READ)->gap, GAP_NONE);
	sample_after(1);
	assert_int_equal(reading_at(sample, 0, 0, MEMORY_READ)->gap, GAP_NONE);
}

static void lose_a_thread(void)
{
	machine_boot("power9");
	machine_set_second_thread(true);
	start();
	machine_set_second_thread(false);
	machine_wait(0.5);
}

TEST(a_core_that_loses_a_thread_is_left_alone_until_it_has_settled)
{
	lose_a_thread();
	assert_int_equal(machine_core(0, 1)->users, 0);
	machine_wait(1);
	assert_true(machine_core(0, 1)->users);
	sample_after(0);
	assert_int_equal(instructions()->gap, GAP_LOST_THREAD);
	assert_the_rest_is_available();
	assert_it_counts();
}

TEST(a_core_that_loses_all_its_threads_is_said_to_have_been_offline)
{
	lose_a_thread();
	machine_set_online(0, 1, false);
	machine_wait(0.1);
	machine_set_online(0, 1, true);
	sample_after(0.1);
	assert_contains(gap_text(instructions()->gap), "offline for part of the time");
	assert_it_counts();
}

/* Events opened before Linux lists the CPU would get no sentry. */
TEST(a_core_that_is_still_coming_online_is_not_opened)
{
	machine_boot("power9");
	machine_put("0,2-3", CPU_FOLDER "/online");
	start();
	assert_int_equal(machine_core(0, 1)->users, 0);
	assert_true(machine_core(0, 0)->users);

	machine_set_online(0, 1, true);
	sample_after(1);
	assert_it_counts();
}

static void put_hotplug_step(int cpu, const char *step)
{
	machine_put("  0: offline\n150: perf:online\n236: online\n", CPU_FOLDER "/hotplug/states");
	machine_put(step, CPU_FOLDER "/cpu%d/hotplug/state", cpu);
}

/* Linux lists a CPU before perf takes events on it, and refuses them as if there were no PMU. */
TEST(a_listed_cpu_that_is_not_ready_is_no_fault_of_the_firmware)
{
	boot_and_start();
	machine_set_online(0, 1, false);
	put_hotplug_step(1, "149\n");
	machine_core(0, 1)->start_error = ENODEV;
	machine_set_online(0, 1, true);
	sample_after(1);
	assert_int_equal(instructions()->gap, GAP_OFFLINE);
	assert_the_rest_is_available();

	put_hotplug_step(1, "236\n");
	machine_core(0, 1)->start_error = 0;
	sample_after(1);
	assert_it_counts();
}

static void take_the_second_thread(void)
{
	machine_core(0, 1)->on_reading = NULL;
	machine_set_second_thread(false);
}

/* Another CPU's leaving causes a reading and then a scan, whose list no longer has the thread. */
TEST(a_thread_that_leaves_just_before_a_scan_is_still_a_warning)
{
	machine_boot("power9");
	machine_set_second_thread(true);
	start();
	machine_core(0, 1)->on_reading = take_the_second_thread;
	machine_set_online(1, 1, false);
	machine_wait(0.5);
	assert_int_equal(machine_core(0, 1)->users, 0);
	sample_after(1);
	assert_int_equal(instructions()->gap, GAP_LOST_THREAD);
	assert_it_counts();
}

TEST(a_thread_that_came_later_and_is_leaving_during_a_scan_is_a_warning)
{
	boot_and_start();
	machine_set_second_thread(true);
	machine_wait(0.5);
	assert_true(machine_core(0, 1)->users);

	put_hotplug_step(MACHINE_CHIPS * MACHINE_CORES, "149\n");
	machine_set_online(1, 1, false);
	machine_wait(0.2);
	assert_int_equal(machine_core(0, 1)->users, 0);
}

TEST(a_core_whose_events_died_also_settles_after_losing_a_thread)
{
	machine_boot("power9");
	machine_set_second_thread(true);
	start();
	put_hotplug_step(MACHINE_CHIPS * MACHINE_CORES, "149\n");
	machine_set_online(0, 1, false);
	machine_set_online(0, 1, true);
	machine_wait(0.5);
	assert_int_equal(machine_core(0, 1)->users, 0);
	sample_after(1);
	assert_it_counts();
}

TEST(waiting_for_one_cpu_does_not_interrupt_the_others)
{
	machine_boot("power9");
	put_hotplug_step(0, "149\n");
	start();
	machine_core(0, 1)->interrupts = 0;
	machine_wait(1);
	assert_int_equal(machine_core(0, 1)->interrupts, 0);
}

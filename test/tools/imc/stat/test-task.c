// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* A command's counts, and the proofs that they are whole. The linker replaces its perf events. */
#include <unistd.h>

#include "external/imc/engines/cores.h"
#include "external/imc/stat/task.h"
#include "rig.h"

#define MILLISECOND 1000000L

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
typeof(perf_open) __wrap_perf_open, __real_perf_open;
typeof(cores_borrow) __wrap_cores_borrow;

/* Each is a pipe, which gets the event's state before a sample. */
static struct fake {
	const char *name;
	int cpu, ends[2];
	uint64_t count, enabled, running;
} fakes[32];
static size_t fake_count;
static bool has_borrowed;
static struct task *task;

void __wrap_cores_borrow(enum core_pmu pmu)
{
	has_borrowed = pmu == THREAD_IMC;
}

int __wrap_perf_open(struct perf_event_attr attributes, const struct pmu_event *code,
		     const char *name, int pid, int cpu)
{
	struct fake *fake = &fakes[fake_count];

	if (pid < 0)
		return __real_perf_open(attributes, code, name, pid, cpu);
	assert_true(has_borrowed && attributes.inherit && attributes.enable_on_exec);
	*fake = (struct fake){ .name = name, .cpu = cpu };
	assert_int_equal(pipe(fake->ends), 0);
	fake_count++;
	return fake->ends[0];
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void follow(const char *processor, const char *group)
{
	struct plan plan;

	machine_boot(processor);
	plan = plan_of(true, group, NULL);
	fake_count = has_borrowed = 0;
	task = task_open(&plan);
	__lsan_ignore_object(task);
	task_follow(task, 1234);
}

/* The command spends some time on a CPU, where every event gains @counts. */
static void run_on(int cpu, int64_t nanoseconds, int64_t counts, bool has_started)
{
	for (struct fake *fake = fakes; fake < fakes + fake_count; fake++) {
		fake->enabled += nanoseconds;
		if (has_started && (fake->cpu < 0 || fake->cpu == cpu)) {
			fake->running += nanoseconds;
			fake->count += counts;
		}
	}
}

static const struct sample *take(void)
{
	for (struct fake *fake = fakes; fake < fakes + fake_count; fake++) {
		uint64_t state[] = { fake->count, fake->enabled, fake->running };

		assert_int_equal(write(fake->ends[1], state, sizeof(state)), sizeof(state));
	}
	return task_source(task)->sample(task_source(task));
}

static const struct reading *take_instructions(void)
{
	return reading_at(take(), THE_TASK, 0, INSTRUCTIONS);
}

TEST(each_sample_has_the_gain_on_all_cpus_since_the_last)
{
	follow("power9", NULL);
	take();
	assert_false(task_has_started(task));
	for (int step = 1; step <= 3; step++) {
		const struct reading *reading;

		run_on(0, MILLISECOND, step, true);
		run_on(3, MILLISECOND, 10, true);
		reading = take_instructions();
		assert_int_equal(reading->gap, GAP_NONE);
		assert_int_equal(reading->amount, (step + 10) * 512);
	}
	assert_true(task_has_started(task));
}

TEST(a_command_that_slept_has_a_true_0)
{
	const struct reading *reading;

	follow("power10", NULL);
	run_on(0, MILLISECOND, 5, true);
	take();
	reading = take_instructions();
	assert_int_equal(reading->gap, GAP_NONE);
	assert_int_equal(reading->amount, 0);
}

TEST(time_that_no_engine_counted_rules_out_the_count_unless_it_is_slight)
{
	static const struct {
		int cpu;
		int64_t milliseconds, counts;
		bool has_started;
		enum gap gap;
	} cases[] = {
		{ 1, 100, 0, false, GAP_TASK_NOT_STARTED },
		{ 1, 100, 0, true, GAP_TASK_NOT_COUNTED },
		{ 1, 15, 0, true, GAP_NOT_POSTED },
		{ 1, 5, 0, true, GAP_NONE },
		{ 9, 100, 5, true, GAP_TASK_ON_NEW_CPU },
		{ 1, 100, -2000, true, GAP_WENT_BACK },
	};

	for_each_item(each, cases) {
		follow("power10", NULL);
		run_on(0, 1000 * MILLISECOND, 1000, true);
		run_on(each->cpu, each->milliseconds * MILLISECOND, each->counts,
		       each->has_started);
		assert_int_equal(take_instructions()->gap, each->gap);
	}
}

TEST(a_command_that_ends_before_a_posting_has_no_count)
{
	follow("power10", NULL);
	run_on(2, MILLISECOND / 10, 0, true);
	assert_int_equal(take_instructions()->gap, GAP_NOT_POSTED);
}

TEST(every_format_says_what_is_the_command_s_and_what_is_the_chips)
{
	AUTO_CLEAR struct summary summary = { 0 };

	follow("power9", "roofline");
	run_on(0, MILLISECOND, 320, true);
	machine_count("nest_mcs01_imc", "PM_MCS01_128B_RD_DISP_PORT01", 1, 0, 20);
	summary_add(&summary, take());
	assert_shown(
		&summary, text,
		"flops per byte 0.5 (user space only)\nWhole chips, with all other programs:\nchip 0 ");
	assert_shown(&summary, text, "(thread_imc has no event for it)");
	assert_shown(&summary, json,
		     "{\"chip\":1,\"all_programs\":true,\"memory_read_bytes\":{\"value\":327680,");
	assert_shown(&summary, json, "\"task\":{\"instructions\":{\"value\":163840,");
	assert_shown(&summary, csv, ",,,flops_per_byte,0.500000,,,task-user,");
	assert_shown(&summary, csv, ",1,,memory_read_bytes,327680,");
}

TEST(an_event_that_needs_a_nest_is_not_available_once_the_nests_have_stopped)
{
	AUTO_FREE char *table = NULL;
	struct pmu_event code;
	struct plan plan;

	machine_boot("power9");
	assert_true(pmu_find_event("thread_imc", "CPM_CS_FROM_MEM_LOCAL_USER", &code));
	table = format_text("core %#lx while-nest-counts\n", code.config);
	machine_put(table, MODELLED_COUNTERS);
	plan = plan_of(true, NULL, "CPM_CS_FROM_MEM_LOCAL_USER");
	fake_count = 0;
	task = task_open(&plan);
	__lsan_ignore_object(task);
	task_follow(task, 1234);
	run_on(0, MILLISECOND, 5, true);
	assert_int_equal(reading_in(take()->places, 0)->gap, GAP_NONE);

	for (int chip = 0; chip < MACHINE_CHIPS; chip++)
		machine_set_microcode(chip, false);
	run_on(0, MILLISECOND, 5, true);
	assert_int_equal(reading_in(take()->places, 0)->gap, GAP_NEST_STOPPED);
}

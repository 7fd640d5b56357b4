// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* A command's counts, and the proofs that they are whole. The linker replaces its perf events. */
#include <unistd.h>

#include "external/imc/engines/cores.h"
#include "external/imc/follow/ring.h"
#include "external/imc/stat/task.h"
#include "rig.h"

#define MILLISECOND 1000000L

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
typeof(perf_open) __wrap_perf_open, __real_perf_open;
typeof(perf_try_join) __wrap_perf_try_join, __real_perf_try_join;
typeof(cores_borrow) __wrap_cores_borrow;
typeof(ring_must_map) __wrap_ring_must_map;
typeof(ring_take) __wrap_ring_take;

/* Each is a pipe, which gets the event's state before a sample. */
static struct fake {
	int cpu, ends[2];
	bool leads, is_member;
	struct batch records;
	uint64_t count, enabled, running;
} fakes[32];
static size_t fake_count;
static bool has_borrowed;
static int64_t group_is_ahead; /* of the members, when they are read alone */
static struct task *task;

void __wrap_cores_borrow(enum core_pmu pmu)
{
	has_borrowed = pmu == THREAD_IMC;
}

static int open_fake(struct perf_event_attr attributes, int cpu, bool is_member)
{
	struct fake *fake = &fakes[fake_count++];

	assert_true(has_borrowed && attributes.inherit && attributes.enable_on_exec);
	*fake = (struct fake){ .cpu = cpu,
			       .leads = attributes.read_format & PERF_FORMAT_GROUP,
			       .is_member = is_member };
	assert_int_equal(pipe(fake->ends), 0);
	return fake->ends[0];
}

int __wrap_perf_open(struct perf_event_attr attributes, const struct pmu_event *code,
		     const char *name, int pid, int cpu)
{
	return pid < 0 ? __real_perf_open(attributes, code, name, pid, cpu)
		       : open_fake(attributes, cpu, false);
}

int __wrap_perf_try_join(struct perf_event_attr attributes, const struct pmu_event *code, int pid,
			 int cpu, int leader)
{
	return pid < 0 ? __real_perf_try_join(attributes, code, pid, cpu, leader)
		       : open_fake(attributes, cpu, leader >= 0);
}

void __wrap_ring_must_map(struct ring *ring, size_t size)
{
	(void)ring, (void)size;
}

struct batch __wrap_ring_take(struct ring *ring)
{
	struct fake *fake = fakes;
	struct batch batch;

	while (fake->ends[0] != ring->fd)
		fake++;
	batch = fake->records;
	fake->records = (struct batch){ 0 };
	return batch;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void follow_on_this_machine(const char *group)
{
	struct plan plan = plan_of(true, group, NULL);

	fake_count = group_is_ahead = 0;
	has_borrowed = false;
	task = task_open(&plan);
	__lsan_ignore_object(task);
	task_follow(task, 1234);
}

static void follow(const char *processor, const char *group)
{
	machine_boot(processor);
	follow_on_this_machine(group);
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

/* Thread 7 leaves a record on a CPU. */
static void record_on(int cpu, uint32_t type, uint64_t time)
{
	struct {
		struct perf_event_header header;
		struct record_end end;
	} record = { { type, type == PERF_RECORD_COMM ? PERF_RECORD_MISC_COMM_EXEC : 0,
		       sizeof(record) },
		     { .thread = 7, .time = time } };
	struct fake *fake = fakes;

	while (fake->cpu != cpu)
		fake++;
	fake->records.bytes = realloc(fake->records.bytes, fake->records.size + sizeof(record));
	memcpy(fake->records.bytes + fake->records.size, &record, sizeof(record));
	fake->records.size += sizeof(record);
}

static void give_state(const struct fake *fake)
{
	uint64_t state[COUNT_OF(fakes)] = { fake->count, fake->enabled, fake->running };
	size_t words = fake->leads ? 2 : 3;

	for (const struct fake *other = fakes; fake->leads && other < fakes + fake_count; other++)
		if (other->is_member)
			state[words++] = other->count + group_is_ahead;
	assert_int_equal(write(fake->ends[1], state, words * sizeof(*state)),
			 words * sizeof(*state));
}

static void look(void)
{
	for (struct fake *fake = fakes; fake < fakes + fake_count; fake++)
		if (fake->cpu >= 0)
			give_state(fake);
	task_look(task);
}

static const struct sample *take(void)
{
	for (struct fake *fake = fakes; fake < fakes + fake_count; fake++)
		give_state(fake);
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

TEST(an_engine_that_stops_within_a_sample_rules_it_out_even_if_it_starts_again)
{
	follow("power10", NULL);
	for (int step = 0; step < 3; step++) {
		run_on(0, 100 * MILLISECOND, step == 1 ? 0 : 1000, true);
		look();
	}
	assert_int_equal(take_instructions()->gap, GAP_TASK_NOT_COUNTED);
	run_on(0, 100 * MILLISECOND, 1000, true);
	assert_int_equal(take_instructions()->gap, GAP_NONE);
}

TEST(silence_adds_up_over_short_samples)
{
	follow("power10", NULL);
	run_on(0, MILLISECOND, 1000, true);
	take();
	for (int step = 1; step <= 8; step++) {
		run_on(0, 5 * MILLISECOND, 0, true);
		assert_int_equal(take_instructions()->gap,
				 step < 5 ? GAP_NOT_POSTED : GAP_TASK_NOT_COUNTED);
	}
}

TEST(short_silences_between_postings_cost_nothing)
{
	follow("power10", NULL);
	for (int step = 0; step < 20; step++) {
		run_on(0, 5 * MILLISECOND, step % 2 ? 0 : 1000, true);
		look();
	}
	assert_int_equal(take_instructions()->gap, GAP_NONE);
}

TEST(the_counts_are_the_group_s_unless_it_left_a_thread_out)
{
	for (int ahead = -3; ahead <= 3; ahead += 6) {
		follow("power9", NULL);
		run_on(0, MILLISECOND, 10, true);
		group_is_ahead = ahead;
		assert_int_equal(take_instructions()->amount, (ahead > 0 ? 13 : 10) * 512);
	}
}

TEST(an_exit_straight_after_an_exec_is_an_escape_from_then_on)
{
	follow("power10", NULL);
	run_on(0, MILLISECOND, 10, true);
	record_on(2, PERF_RECORD_COMM, 1);
	assert_int_equal(take_instructions()->gap, GAP_NONE);
	record_on(1, PERF_RECORD_EXIT, 2);
	assert_int_equal(take_instructions()->gap, GAP_TASK_ESCAPED);
	assert_int_equal(take_instructions()->gap, GAP_TASK_ESCAPED);
}

TEST(a_mapping_on_another_cpu_or_a_lost_or_unread_one_is_no_escape)
{
	static const struct {
		uint32_t between;
		uint64_t exit_time;
	} cases[] = { { PERF_RECORD_MMAP, 3 },
		      { PERF_RECORD_LOST, 3 },
		      { PERF_RECORD_FORK, UINT64_MAX } };

	for_each_item(each, cases) {
		follow("power10", NULL);
		run_on(0, MILLISECOND, 10, true);
		record_on(0, PERF_RECORD_COMM, 1);
		record_on(3, each->between, 2);
		record_on(0, PERF_RECORD_EXIT, each->exit_time);
		assert_int_equal(take_instructions()->gap, GAP_NONE);
	}
}

TEST(a_command_that_ends_before_a_posting_has_no_count)
{
	follow("power10", NULL);
	run_on(2, MILLISECOND / 10, 0, true);
	assert_int_equal(take_instructions()->gap, GAP_NOT_POSTED);
}

TEST(a_line_gives_no_reason_for_a_figure_that_it_leaves_out)
{
	AUTO_CLEAR struct summary summary = { 0 };

	follow("power9", NULL);
	run_on(0, 100 * MILLISECOND, 0, true);
	summary_add(&summary, take());
	assert_shown(&summary, text, "counted nothing; see \"imc status\")\n");
}

TEST(user_instructions_stand_for_all_where_the_catalog_has_no_others)
{
	AUTO_CLEAR struct summary summary = { 0 };

	machine_boot("power9");
	machine_remove(PMU_FOLDER "/thread_imc/events/CPM_NON_IDLE_INST");
	follow_on_this_machine(NULL);
	run_on(0, MILLISECOND, 16, true);
	summary_add(&summary, take());
	assert_shown(&summary, text, "\ntask       instructions   8.19 k ");
	assert_shown(&summary, text, "/s (user space only)\n");
}

TEST(each_group_has_a_line_with_its_own_reasons)
{
	AUTO_CLEAR struct summary summary = { 0 };

	follow("power10", "roofline,numa");
	run_on(0, MILLISECOND, 16, true);
	summary_add(&summary, take());
	assert_shown(&summary, text, "has no event for it)\ntask       local accesses ");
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
	assert_shown(&summary, text, "  user    164 k 100%\n");
	assert_shown(&summary, json, "thread_imc has no event for it");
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

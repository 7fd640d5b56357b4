// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Events that an emulator's model does not feed. */
#include <sanitizer/lsan_interface.h>

#include "external/imc/engines/source.h"
#include "external/imc/linux/sysfs.h"
#include "machine.h"
#include "samples.h"

static struct pmu_event core_event(const char *name)
{
	struct pmu_event event;

	assert_true(pmu_find_event("core_imc", name, &event));
	return event;
}

static void model_feeds(const char *first, const char *second, const char *condition)
{
	AUTO_FREE char *table = format_text("core %#lx\ncore %#lx%s\n", core_event(first).config,
					    core_event(second).config, condition);

	machine_put(table, MODELLED_COUNTERS);
}

TEST(a_real_machine_feeds_every_event_and_an_emulator_without_its_model_none)
{
	machine_boot("power9");
	assert_false(core_event("CPM_CS_FLOP").is_not_modelled);
	machine_put("\n", MODELLED_COUNTERS);
	assert_true(core_event("CPM_CS_FLOP").is_not_modelled);
}

TEST(a_metric_is_not_available_if_any_of_its_events_is_not_modelled)
{
	static const char *const halves[] = { "CPM_MSR_AJUNCT_INST", "CPM_MSR_PROB_INST" };

	for_each_item(half, halves) {
		const struct sample *sample;
		struct source *source;

		machine_boot("power9");
		model_feeds("CPM_CS_FLOP", *half, "");
		source = machine_source();
		sample = source->sample(source);
		assert_int_equal(reading_at(sample, 0, 1, USER_INSTRUCTIONS)->gap,
				 GAP_NOT_MODELLED);
	}
}

TEST(an_event_that_needs_a_nest_is_not_modelled_without_one)
{
	static const struct metric_kind kind = { .per_core = true };
	static const struct term term = { 0, "core", "CPM_CS_FROM_MEM_LOCAL", 1 };
	static struct plan plan;

	machine_boot("power9");
	model_feeds("CPM_CS_FLOP", "CPM_CS_FROM_MEM_LOCAL", " while-nest-counts");
	assert_false(core_event("CPM_CS_FLOP").needs_nest);
	assert_true(core_event("CPM_CS_FROM_MEM_LOCAL").needs_nest);
	assert_false(core_event("CPM_CS_FROM_MEM_LOCAL").is_not_modelled);

	machine_remove(PMU_FOLDER "/nest_");
	assert_true(core_event("CPM_CS_FROM_MEM_LOCAL").is_not_modelled);
	assert_false(core_event("CPM_CS_FLOP").is_not_modelled);
	plan_add_column(&plan, &kind);
	assert_true(plan_add_term(&plan, &term));
	assert_contains(gap_text(plan.columns.list->gap), "Linux has no nest");
}

TEST(an_event_that_needs_a_nest_is_available_only_if_some_nest_has_counted)
{
	static const struct metric_kind kind = { .per_core = true };
	static const struct term terms[] = { { 0, "core", "CPM_CS_FLOP", 1 },
					     { 0, "core", "CPM_CS_FROM_MEM_LOCAL", 1 } };
	struct plan plan = { 0 };
	struct source *source;

	machine_boot("power9");
	model_feeds("CPM_CS_FLOP", "CPM_CS_FROM_MEM_LOCAL", " while-nest-counts");
	for_each_item(term, terms) {
		plan_add_column(&plan, &kind);
		assert_true(plan_add_term(&plan, term));
	}
	source = source_open_plan(&plan);
	__lsan_ignore_object(source);
	for (int chip = 0; chip < MACHINE_CHIPS; chip++) {
		const struct sample *sample;

		machine_set_microcode(chip, false);
		machine_wait(1);
		sample = source->sample(source);
		assert_int_equal(sample->count, MACHINE_CHIPS * MACHINE_CORES);
		assert_int_equal(reading_in(sample->places, 0)->gap, GAP_NONE);
		assert_int_equal(reading_in(sample->places, 1)->gap,
				 chip == MACHINE_CHIPS - 1 ? GAP_NEST_STOPPED : GAP_NONE);
	}
}

TEST(a_nest_whose_cpu_has_left_is_not_said_to_have_stopped)
{
	static const struct metric_kind kind = { .per_core = true };
	static const struct term term = { 0, "core", "CPM_CS_FROM_MEM_LOCAL", 1 };
	struct plan plan = { 0 };
	struct source *source;

	machine_boot("power9");
	model_feeds("CPM_CS_FLOP", "CPM_CS_FROM_MEM_LOCAL", " while-nest-counts");
	plan_add_column(&plan, &kind);
	assert_true(plan_add_term(&plan, &term));
	source = source_open_plan(&plan);
	__lsan_ignore_object(source);
	machine_set_microcode(0, false);
	machine_set_online(1, 0, false);
	machine_wait(1);
	assert_int_equal(reading_in(source->sample(source)->places, 0)->gap, GAP_INTERRUPTED);
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Each metric, from the counters of a fake machine to the reports. */
#include <string.h>

#include "external/imc/linux/sysfs.h"
#include "external/imc/report/report.h"
#include "machine.h"
#include "samples.h"

/* Each term needs a row here, which says what one count of its event adds to the metric. */
static const struct example {
	enum metric metric;
	const char *processor, *pmu, *event;
	int worth; /* the catalog's scale, times the term's weight */
} examples[] = {
	{ MEMORY_READ, "power9", "nest_mcs01_imc", "PM_MCS01_128B_RD_DISP_PORT01", 256 * 64 },
	{ MEMORY_READ, "power9", "nest_mcs01_imc", "PM_MCS01_128B_RD_DISP_PORT23", 256 * 64 },
	{ MEMORY_READ, "power9", "nest_mcs23_imc", "PM_MCS23_128B_RD_DISP_PORT01", 256 * 64 },
	{ MEMORY_READ, "power9", "nest_mcs23_imc", "PM_MCS23_128B_RD_DISP_PORT23", 256 * 64 },
	{ MEMORY_WRITTEN, "power9", "nest_mcs01_imc", "PM_MCS01_128B_WR_DISP_PORT01", 256 * 64 },
	{ MEMORY_WRITTEN, "power9", "nest_mcs01_imc", "PM_MCS01_128B_WR_DISP_PORT23", 256 * 64 },
	{ MEMORY_WRITTEN, "power9", "nest_mcs23_imc", "PM_MCS23_128B_WR_DISP_PORT01", 256 * 64 },
	{ MEMORY_WRITTEN, "power9", "nest_mcs23_imc", "PM_MCS23_128B_WR_DISP_PORT23", 256 * 64 },
	{ MEMORY_READ, "power10", "nest_mcs01_imc", "PM_MCS_128B_RD_DATA_BLOCKS_MC0_CHAN01",
	  4096 * 128 },
	{ MEMORY_READ, "power10", "nest_mcs01_imc", "PM_MCS_128B_RD_DATA_BLOCKS_MC1_CHAN01",
	  4096 * 128 },
	{ MEMORY_READ, "power10", "nest_mcs23_imc", "PM_MCS_128B_RD_DATA_BLOCKS_MC2_CHAN01",
	  4096 * 128 },
	{ MEMORY_READ, "power10", "nest_mcs23_imc", "PM_MCS_128B_RD_DATA_BLOCKS_MC3_CHAN01",
	  4096 * 128 },
	{ MEMORY_WRITTEN, "power10", "nest_mcs01_imc", "PM_MCS_64B_WR_DATA_BLOCKS_MC0_CHAN01",
	  4096 * 64 },
	{ MEMORY_WRITTEN, "power10", "nest_mcs01_imc", "PM_MCS_64B_WR_DATA_BLOCKS_MC1_CHAN01",
	  4096 * 64 },
	{ MEMORY_WRITTEN, "power10", "nest_mcs23_imc", "PM_MCS_64B_WR_DATA_BLOCKS_MC2_CHAN01",
	  4096 * 64 },
	{ MEMORY_WRITTEN, "power10", "nest_mcs23_imc", "PM_MCS_64B_WR_DATA_BLOCKS_MC3_CHAN01",
	  4096 * 64 },
	{ INSTRUCTIONS, "power9", "core_imc", "CPM_NON_IDLE_INST", 512 },
	{ INSTRUCTIONS, "power10", "core_imc", "CPM_NON_IDLE_INST", 1 },
	{ USER_INSTRUCTIONS, "power9", "core_imc", "CPM_MSR_AJUNCT_INST", 512 },
	{ USER_INSTRUCTIONS, "power10", "core_imc", "CPM_ADJUNCT_INST", 1 },
	{ USER_INSTRUCTIONS, "power9", "core_imc", "CPM_MSR_PROB_INST", 512 },
	{ USER_INSTRUCTIONS, "power10", "core_imc", "CPM_PROB_INST", 1 },
	{ KERNEL_INSTRUCTIONS, "power9", "core_imc", "CPM_MSR_HV_INST", 512 },
	{ KERNEL_INSTRUCTIONS, "power10", "core_imc", "CPM_HV_INST", 1 },
	{ KERNEL_INSTRUCTIONS, "power9", "core_imc", "CPM_MSR_PRIV_INST", 512 },
	{ KERNEL_INSTRUCTIONS, "power10", "core_imc", "CPM_PRIV_INST", 1 },
};

/* Counts the event ten times, on core 1 of chip 1. */
static const struct sample *sample_of(const struct example *example)
{
	struct source *source;

	machine_boot(example->processor);
	source = machine_source();
	machine_count(example->pmu, example->event, 1, 1, 10);
	return source->sample(source);
}

TEST(every_metric_has_a_kind_and_an_example)
{
	for (enum metric metric = 0; metric < METRICS; metric++) {
		const struct metric_kind *kind = &metric_kinds[metric];
		bool has_example = false;

		if (!kind->name || !kind->heading || !kind->help)
			fail_msg("metric %d needs a name, a heading and help in metric.c", metric);
		for_each_item(example, examples)
			has_example |= example->metric == metric;
		if (!has_example)
			fail_msg("%s needs a row in examples[]", kind->name);
	}
}

TEST(an_event_adds_its_worth_where_it_was_counted_and_nowhere_else)
{
	for_each_item(example, examples) {
		const struct sample *sample = sample_of(example);
		const struct reading *reading = reading_at(sample, 1, 1, example->metric);
		const char *name = metric_kinds[example->metric].name;
		double sum = 0, due = 10.0 * example->worth;

		if (reading->gap != GAP_NONE)
			fail_msg("%s on %s is not available: %s", name, example->processor,
				 gap_text(reading->gap));
		for (size_t i = 0; i < sample->count; i++)
			sum += sample->places[i].readings[example->metric].amount;
		if (reading->amount != due || sum != due)
			fail_msg("%s on %s: %s added %.0f there and %.0f in all, not %.0f", name,
				 example->processor, example->event, reading->amount, sum, due);
	}
}

TEST(every_report_has_every_metric)
{
	for_each_item(example, examples) {
		const struct metric_kind *kind = &metric_kinds[example->metric];
		const struct sample *sample = sample_of(example);
		long value = 10L * example->worth;
		AUTO_FREE char *text = PRINTED(report_text(out, sample, true));
		AUTO_FREE char *json = SAMPLE_AS(json, sample, true);
		AUTO_FREE char *csv = SAMPLE_AS(csv, sample, true);
		AUTO_FREE char *totals = PRINTED(report_prometheus(out, sample, true));
		AUTO_FREE char *member = format_text("\"%s\":{\"value\":%ld,", kind->name, value);
		AUTO_FREE char *row = format_text(",%s,%ld,", kind->name, value);
		AUTO_FREE char *series =
			format_text("\nimc_%s_total{chip=\"1\"%s} %ld\n", kind->name,
				    kind->per_core ? ",core=\"1\"" : "", value);

		assert_contains(text, kind->heading);
		assert_contains(json, member);
		assert_contains(csv, row);
		assert_contains(totals, series);
	}
}

static bool collect(const struct term *term, void *context)
{
	const struct term ***next = context;

	*(*next)++ = term;
	return false;
}

/* imc skips an event that the machine lacks, so a misspelt one would make a sum too small. */
TEST(every_term_names_an_event_of_a_catalog)
{
	static const char *const processors[] = { "power9", "power10" };
	const struct term *terms[1000], **end = terms;
	bool found[ARRAY_SIZE(terms)] = { false };

	for (enum metric metric = 0; metric < METRICS; metric++)
		metric_find_terms(metric, collect, &end);
	assert_true(end - terms >= METRICS);
	for_each_item(processor, processors) {
		machine_boot(*processor);
		for (long i = 0; i < end - terms; i++) {
			AUTO_FREE char *pmu = pmu_of_unit(terms[i]->unit);

			found[i] |= pmu_find_event(pmu, terms[i]->event, &(struct pmu_event){ 0 });
		}
	}
	for (long i = 0; i < end - terms; i++)
		if (!found[i])
			fail_msg("no catalog has %s in %s", terms[i]->event, terms[i]->unit);
}

static bool require_example(const struct term *term, void *context)
{
	/* The second choice has a test of its own. */
	bool has_example = !strncmp(term->event, "CPM_CS_INST", strlen("CPM_CS_INST"));

	(void)context;
	for_each_item(example, examples)
		has_example |=
			example->metric == term->metric && !strcmp(example->event, term->event);
	if (!has_example)
		fail_msg("%s needs a row in examples[] for %s", metric_kinds[term->metric].name,
			 term->event);
	return false;
}

TEST(every_term_has_an_example)
{
	for (enum metric metric = 0; metric < METRICS; metric++)
		metric_find_terms(metric, require_example, NULL);
}

TEST(the_second_choice_of_events_counts_only_if_the_first_is_absent)
{
	for (int is_absent = false; is_absent <= true; is_absent++) {
		struct source *source;

		machine_boot("power9");
		if (is_absent)
			machine_remove(PMU_FOLDER "/core_imc/events/CPM_NON_IDLE_INST");
		source = machine_source();
		machine_count("core_imc", "CPM_CS_INST", 0, 0, 1);
		assert_int_equal(reading_at(source->sample(source), 0, 0, INSTRUCTIONS)->amount,
				 is_absent ? 512 : 0);
	}
}

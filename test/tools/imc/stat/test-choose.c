// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Events and groups, from the counters of a fake machine to the reports. */
#include "rig.h"

#include <sys/wait.h>
#include <unistd.h>

static char *names_in(const struct plan *plan)
{
	return PRINTED(for (size_t i = 0; i < plan->columns.count; i++)
			       fprintf(out, "%s ", plan->columns.list[i].kind->name));
}

TEST(a_pattern_is_a_name_or_a_whole_event_in_any_case_and_each_event_comes_once)
{
	static const struct {
		bool for_task;
		const char *patterns, *names;
	} cases[] = {
		{ false, "cpm_cs_inst", "core_imc/CPM_CS_INST/ " },
		{ false, "core_imc/CPM_INST/,core_imc/CPM_INST,CPM_INS?", "core_imc/CPM_INST/ " },
		{ false, "*CS_INST_U*", "core_imc/CPM_CS_INST_USER/ " },
		{ true, "*CS_INST_U*", "thread_imc/CPM_CS_INST_USER/ " },
		{ false, "nest_mcs23*/*RD*23*", "nest_mcs23_imc/PM_MCS23_128B_RD_DISP_PORT23/ " },
	};

	machine_boot("power9");
	for_each_item(each, cases) {
		struct plan plan = plan_of(each->for_task, NULL, each->patterns);
		AUTO_FREE char *names = names_in(&plan);

		assert_string_equal(names, each->names);
	}
}

static void assert_plan_refused(bool for_task, const char *events, const char *words)
{
	char message[256] = "";
	int ends[2], status;

	assert_int_equal(pipe(ends), 0);
	fflush(NULL);
	if (!fork()) {
		dup2(ends[1], STDERR_FILENO);
		plan_of(for_task, NULL, events);
		_exit(0);
	}
	close(ends[1]);
	assert_true(read(ends[0], message, sizeof(message) - 1) > 0);
	close(ends[0]);
	wait(&status);
	assert_int_not_equal(status, 0);
	assert_contains(message, words);
}

TEST(an_event_that_cannot_be_counted_is_refused_with_the_cause)
{
	machine_boot("power9");
	assert_plan_refused(false, "CPM_INST,CPM_TYPO", "no event matches 'CPM_TYPO'");
	assert_plan_refused(false, "CPM_INST.scale", "no event matches");
	assert_plan_refused(false, "trace_cycles", "use \"imc record\"");
	assert_plan_refused(false, "thread_imc/*", "needs --task");
	assert_plan_refused(true, "CPM_CCYC", "counts whole cores");
	for (int i = 0; i <= EVENT_LIMIT; i++)
		machine_put("event=0", PMU_FOLDER "/core_imc/events/MANY_%d", i);
	assert_plan_refused(false, "MANY_*", "more than 1024 events");
}

TEST(an_event_is_scaled_and_has_its_unit)
{
	AUTO_CLEAR struct summary summary = { 0 };
	struct source *source;

	machine_boot("power9");
	machine_put("0.125",
		    PMU_FOLDER "/nest_mcs01_imc/events/PM_MCS01_128B_RD_DISP_PORT01.scale");
	machine_put("MiB", PMU_FOLDER "/nest_mcs01_imc/events/PM_MCS01_128B_RD_DISP_PORT01.unit");
	source = source_of(NULL, "CPM_*INST*,*MCS01*RD*01");
	machine_count("nest_mcs01_imc", "PM_MCS01_128B_RD_DISP_PORT01", 1, 0, 3);
	machine_count("core_imc", "CPM_CS_INST_KERNEL", 1, 1, 3);
	machine_wait(1);
	summary_add(&summary, source->sample(source));
	assert_shown(&summary, text, " 0.375000 MiB ");
	assert_shown(&summary, json,
		     "\"nest_mcs01_imc/PM_MCS01_128B_RD_DISP_PORT01/\":{\"value\":0.375000,");
	assert_shown(&summary, json, "\"unit\":\"MiB\"");
	assert_shown(&summary, csv, ",chip,\"MiB\",");
	assert_shown(&summary, csv, ",1,1,\"core_imc/CPM_CS_INST_KERNEL/\",1536,");
}

TEST(roofline_divides_all_cores_flops_by_all_chips_bytes)
{
	AUTO_CLEAR struct summary summary = { 0 };
	struct source *source;

	machine_boot("power9");
	source = source_of("roofline", NULL);
	machine_count("core_imc", "CPM_CS_FLOP", 0, 0, 100);
	machine_count("core_imc", "CPM_CS_FLOP", 1, 1, 220);
	machine_count("nest_mcs01_imc", "PM_MCS01_128B_RD_DISP_PORT01", 0, 0, 30);
	machine_count("nest_mcs01_imc", "PM_MCS01_128B_WR_DISP_PORT01", 1, 0, 10);
	machine_wait(1);
	summary_add(&summary, source->sample(source));
	assert_shown(&summary, csv, ",,,flops,163840,");
	assert_shown(&summary, csv, ",,,memory_bytes,655360,");
	assert_shown(&summary, csv, ",,,flops_per_byte,0.250000,,,machine");
	assert_shown(&summary, json, "\"flops_per_byte\":{\"value\":0.250000}");
	assert_shown(&summary, text, "flops per byte 0.25\n");
}

TEST(roofline_says_that_power10_has_no_event_for_flops)
{
	AUTO_CLEAR struct summary summary = { 0 };
	struct source *source;

	machine_boot("power10");
	source = source_of("roofline", NULL);
	machine_wait(1);
	summary_add(&summary, source->sample(source));
	assert_shown(
		&summary, text,
		"flops not available  flops per byte not available (this processor's catalog has no event for it)");
}

TEST(numa_gives_the_shares_of_local_and_remote_accesses)
{
	static const char *const cases[][4] = {
		{ "power9", "CPM_CS_FROM_MEM_LOCAL", "CPM_CS_FROM_MEM_NON_LOCAL",
		  "CPM_CS_FROM_MEM_NON_LOCAL" },
		{ "power10", "CPM_DATA_FROM_LMEM", "CPM_DATA_FROM_RMEM", "CPM_DATA_FROM_DMEM" },
	};

	for_each_item(each, cases) {
		AUTO_CLEAR struct summary summary = { 0 };
		struct source *source;

		machine_boot((*each)[0]);
		source = source_of("numa", NULL);
		machine_count("core_imc", (*each)[1], 1, 1, 14);
		machine_count("core_imc", (*each)[2], 1, 1, 4);
		machine_count("core_imc", (*each)[3], 1, 1, 2);
		machine_count("core_imc", (*each)[1], 0, 0, 19);
		machine_wait(1);
		summary_add(&summary, source->sample(source));
		assert_shown(&summary, text, "local  70.0%  remote  30.0%\n");
		assert_shown(&summary, csv, ",1,1,remote_share,0.300000,");
		assert_shown(&summary, csv,
			     ",0,0,remote_share,,,\"too little was counted for a ratio\"");
	}
}

TEST(groups_may_be_separated_by_commas)
{
	struct wishes together = { 0 }, apart = { 0 };

	wish_for_group(&together, "roofline,numa");
	wish_for_group(&apart, "numa");
	assert_int_not_equal(together.groups, apart.groups);
	wish_for_group(&apart, "roofline");
	assert_int_equal(together.groups, apart.groups);
}

TEST(a_part_of_a_group_needs_all_its_events)
{
	struct plan plan;

	machine_boot("power10");
	machine_remove(PMU_FOLDER "/core_imc/events/CPM_DATA_FROM_DMEM");
	plan = plan_of(false, "numa", NULL);
	assert_int_equal(plan.columns.list[METRICS].gap, GAP_NONE);
	assert_int_equal(plan.columns.list[METRICS + 1].gap, GAP_NOT_IN_CATALOG);
}

TEST(a_group_does_not_blame_the_catalog_for_a_missing_pmu)
{
	machine_boot("power10");
	machine_remove(PMU_FOLDER "/core_imc");
	assert_int_equal(plan_of(false, "numa", NULL).columns.list[METRICS].gap, GAP_NO_CORE_EVENT);
}

TEST(events_groups_and_tasks_have_no_count_where_no_model_feeds_them)
{
	machine_boot("power9");
	machine_put("\n", MODELLED_COUNTERS);
	for (int for_task = false; for_task <= true; for_task++) {
		struct plan plan = plan_of(for_task, "numa", "CPM_CS_INST_USER");

		assert_int_equal(plan.columns.list[INSTRUCTIONS].gap, GAP_NOT_MODELLED);
		for (size_t column = METRICS; column < METRICS + 3; column++)
			assert_int_equal(plan.columns.list[column].gap, GAP_NOT_MODELLED);
	}
}

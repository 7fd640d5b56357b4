// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The books of regions, with a made-up core and clock. */
#include <unistd.h>

#include "external/imc/imc-region.h"
#include "external/imc/regions/regions.h"
#include "external/imc/report/report.h"
#include "samples.h"

#define SAMPLE_SECONDS 0.008

static struct regions regions;
static double now, sampled_at, unsampled;
static int samples;
static struct report report;

static double read_clock(void)
{
	return now;
}

static void sample_core(void *context)
{
	struct place core = { .readings[INSTRUCTIONS].amount = unsampled };

	now += SAMPLE_SECONDS;
	regions_add(context,
		    &(struct sample){ .seconds = now - sampled_at, .places = &core, .count = 1 });
	sampled_at = now;
	unsampled = 0;
	samples++;
}

static void print_report(const struct summary *summary, void *context)
{
	(void)context;
	if (report.out)
		report_summary(&report, summary);
}

static void start(void)
{
	report.out = NULL;
	regions_finish(&regions, print_report);
	regions =
		(struct regions){ .sample = sample_core, .clock = read_clock, .context = &regions };
	samples = 0;
}

static void begin(const char *name)
{
	regions_mark(&regions, &(struct mark){ IMC_REGION_BEGIN, name, now });
}

static void end(const char *name)
{
	regions_mark(&regions, &(struct mark){ IMC_REGION_END, name, now });
}

/* The core completes 1000 instructions a second. */
static void work(double seconds)
{
	now += seconds;
	unsampled += 1000 * seconds;
}

static void visit(const char *name, double seconds)
{
	begin(name);
	work(seconds);
	end(name);
}

static void end_command(void)
{
	sample_core(&regions);
	regions_end_run(&regions, true);
}

static const struct statistic *instructions_of(size_t region)
{
	return &regions.list[region].summary.rows[0].cells[INSTRUCTIONS];
}

static void assert_region(size_t region, uint64_t visits, double instructions)
{
	assert_int_equal(regions.list[region].summary.visits, visits);
	assert_int_equal(instructions_of(region)->gap, GAP_NONE);
	assert_float_equal(instructions_of(region)->mean, instructions, 0.01);
}

/* What @steps print on standard error. It lasts until the next call. */
static const char *complaints_of(void (*steps)(void))
{
	static char text[1000];
	FILE *file = tmpfile();
	int old = dup(STDERR_FILENO);

	dup2(fileno(file), STDERR_FILENO);
	start();
	steps();
	end_command();
	dup2(old, STDERR_FILENO);
	close(old);
	rewind(file);
	text[fread(text, 1, sizeof(text) - 1, file)] = '\0';
	fclose(file);
	return text;
}

TEST(a_region_has_its_visits_and_nothing_between_them)
{
	start();
	for (int i = 0; i < 3; i++) {
		work(5);
		visit("a", 1);
	}
	end_command();
	assert_region(0, 3, 3000);
	assert_float_equal(regions.list[0].summary.seconds.mean, 3, 1e-4);
}

TEST(a_region_s_time_leaves_out_the_delays_of_its_marks)
{
	start();
	begin("a");
	now += 0.5;
	regions_mark(&regions, &(struct mark){ IMC_REGION_GOING_ON, "a", now });
	work(1);
	now += 0.25;
	regions_mark(&regions, &(struct mark){ IMC_REGION_END, "a", now - 0.25 });
	end_command();
	assert_float_equal(regions.list[0].summary.seconds.mean, 1, 1e-4);
}

TEST(regions_may_nest_and_overlap)
{
	start();
	begin("outer");
	work(1);
	visit("inner", 2);
	begin("late");
	work(4);
	end("outer");
	work(8);
	end("late");
	end_command();
	assert_region(0, 1, 7000);
	assert_region(1, 1, 2000);
	assert_region(2, 1, 12000);
}

TEST(a_region_within_itself_is_counted_once)
{
	start();
	begin("a");
	visit("a", 1);
	work(2);
	end("a");
	assert_int_equal(samples, 2);
	end_command();
	assert_region(0, 2, 3000);
}

TEST(short_visits_give_no_figure_however_many_they_are)
{
	start();
	for (int i = 0; i < 50; i++)
		visit("short", 0.015);
	visit("long", 0.017);
	end_command();
	assert_int_equal(instructions_of(0)->gap, GAP_REGION_TOO_SHORT);
	assert_region(1, 1, 17);
}

TEST(a_region_that_stays_too_short_is_no_longer_sampled)
{
	start();
	begin("outer");
	for (int i = 0; i < 10000; i++)
		visit("short", 0.001);
	visit("short", 1000);
	end("outer");
	assert_int_equal(samples, 2 * SHORT_STAYS_LIMIT + 2);
	end_command();
	assert_region(0, 1, 1010000);
	assert_int_equal(regions.list[1].summary.visits, 10001);
	assert_int_equal(instructions_of(1)->gap, GAP_REGION_TOO_SHORT);
}

static void mark_badly(void)
{
	end("early");
	end("early");
	visit("early", 1);
	begin("open");
	visit("open", 1);
	end("alone");
	visit("good", 1);
}

TEST(unbalanced_marks_are_named_once_and_cost_only_their_region)
{
	const char *complaints = complaints_of(mark_badly);

	assert_contains(complaints, "'alone' has an end with no begin");
	assert_contains(complaints, "'open' was still open when the command ended: 1 of its 2");
	assert_null(strstr(strstr(complaints, "'early' has an end with no begin") + 1, "'early'"));
	assert_int_equal(instructions_of(0)->gap, GAP_REGION_UNBALANCED);
	assert_int_equal(instructions_of(1)->gap, GAP_REGION_UNBALANCED);
	assert_int_equal(regions.list[2].summary.runs, 0);
	assert_region(3, 1, 1000);
}

static void pass_the_limits(void)
{
	char name[IMC_REGION_NAME_LIMIT + 2] = "";

	visit(memset(name, 'x', IMC_REGION_NAME_LIMIT), 1);
	visit(memset(name, 'x', IMC_REGION_NAME_LIMIT + 1), 1);
	visit("", 1);
	for (int i = 1; i <= REGION_LIMIT; i++) {
		snprintf(name, sizeof(name), "r%d", i);
		visit(name, 1);
	}
}

TEST(names_and_regions_past_the_limits_are_left_out_with_a_message)
{
	const char *complaints = complaints_of(pass_the_limits);

	assert_contains(complaints, "255 bytes, so 'xxx");
	assert_contains(complaints, "255 bytes, so ''");
	assert_contains(complaints, "the limit is 1024 regions, so 'r1024'");
	assert_int_equal(regions.count, REGION_LIMIT);
	assert_region(0, 1, 1000);
}

/* What a region with one visit gives, in the caller's format. Free it. */
static char *report_of_visit(double seconds)
{
	start();
	visit("a", seconds);
	end_command();
	report.has_begun = false;
	return PRINTED((report.out = out, regions_finish(&regions, print_report)));
}

TEST(a_region_has_a_time_and_rates_only_where_they_are_true)
{
	static const struct {
		void (*format)(const struct report *report, const struct summary *summary);
		double seconds;
		const char *has, *lacks;
	} cases[] = {
		{ format_as_text, 0.1, "1.00 k/s", "no rates" },
		{ format_as_text, 0.05, "1 visit in 0.050 s, with no rates (", "/s" },
		{ format_as_text, 0.001, "Region a, 1 visit:", "/s" },
		{ format_as_json, 0.1, "{\"value\":100,\"per_second\":1000}", "rates_not" },
		{ format_as_json, 0.05, "{\"value\":50,\"per_second\":null}", ":1000" },
		{ format_as_json, 0.001, "\"seconds\":null", "\"value\":1" },
		{ format_as_csv, 0.1, ",0.100000,0,0,instructions,100,1000,", "short" },
		{ format_as_csv, 0.05, ",0.050000,0,0,instructions,50,,", ",1000," },
		{ format_as_csv, 0.001, ",,0,0,instructions,,,\"the region is too", "0.001000" },
	};

	for_each_item(item, cases) {
		char *text;

		report.format = item->format;
		text = report_of_visit(item->seconds);
		assert_contains(text, item->has);
		assert_null(strstr(text, item->lacks));
		free(text);
	}
}

static void visit_in_one_run_of_two(void)
{
	visit("a", 1);
	end_command();
	end_command();
	regions_finish(&regions, print_report);
}

TEST(a_region_that_some_runs_lack_is_named)
{
	assert_contains(complaints_of(visit_in_one_run_of_two), "'a' was in only 1 of the 2 runs");
}

TEST(runs_give_a_mean_and_one_that_failed_is_forgotten)
{
	start();
	visit("a", 1);
	end_command();
	begin("a");
	work(50);
	sample_core(&regions);
	regions_end_run(&regions, false);
	visit("a", 3);
	end_command();
	assert_region(0, 2, 2000);
}

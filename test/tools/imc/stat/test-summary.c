// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Sums of samples, totals, means and spreads, and how the formats show them. */
#include <endian.h>

#include "external/imc/linux/device-tree.h"
#include "external/imc/sample/sum.h"
#include "rig.h"

static struct place places[5];
static struct sample sample;

/* Chip 0 has cores 0 and 1, and chip 8 has core 0. They run 1, 2 and 4 times @instructions. */
static struct sample *fill(double instructions, double seconds)
{
	places[0] = (struct place){ .core = WHOLE_CHIP, .readings[MEMORY_READ].amount = 1024 };
	places[1] = (struct place){ .core = 0, .readings[INSTRUCTIONS].amount = instructions };
	places[2] = (struct place){ .core = 1, .readings[INSTRUCTIONS].amount = 2 * instructions };
	places[3] = (struct place){ .chip = 8,
				    .core = WHOLE_CHIP,
				    .readings[MEMORY_READ].amount = 2048 };
	places[4] = (struct place){ .chip = 8, .readings[INSTRUCTIONS].amount = 4 * instructions };
	sample = (struct sample){ .elapsed = 9, .seconds = seconds, .places = places, .count = 5 };
	return &sample;
}

TEST(totals_are_for_each_chip_and_for_the_machine)
{
	AUTO_CLEAR struct summary summary = summary_of(fill(100, 2));

	assert_shown(&summary, text, "\n  total    instructions      300      150/s");
	assert_shown(&summary, text, "\nmachine    memory read 3.00 KiB 1.50 KiB/s");
	assert_shown(&summary, text, "\nmachine    instructions      700      350/s");
	assert_shown(&summary, json,
		     "\"chip_totals\":[{\"chip\":0,\"instructions\":{\"value\":300,");
	assert_shown(&summary, json, "\"machine\":{\"memory_read_bytes\":{\"value\":3072,");
	assert_shown(&summary, json, "\"time_of_day\":\"");
	assert_shown(&summary, csv, ",8,,instructions,400,200,,chip-total,,1,,,\n");
	assert_shown(&summary, csv, ",,,instructions,700,350,,machine,,1,,,\n");
}

TEST(plain_csv_has_no_totals_to_be_added_twice)
{
	AUTO_FREE char *csv = SAMPLE_AS(csv, fill(100, 2), true);

	assert_contains(csv, ",0,1,instructions,200,100,\n");
	assert_null(strstr(csv, ",,instructions"));
}

TEST(a_total_that_lacks_a_part_is_not_available)
{
	AUTO_CLEAR struct summary summary = { 0 };

	fill(100, 2)->places[2].readings[INSTRUCTIONS].gap = GAP_OFFLINE;
	summary_add(&summary, &sample);
	assert_shown(&summary, csv,
		     ",0,,instructions,,,\"a part of the total is not available\",chip-total");
	assert_shown(&summary, csv,
		     ",,,instructions,,,\"a part of the total is not available\",machine");
	assert_shown(&summary, csv, ",8,,instructions,400,");
	assert_shown(&summary, text, "\nmachine    instructions not available");
}

TEST(the_machine_s_traffic_is_not_available_while_a_whole_chip_is_offline)
{
	AUTO_CLEAR struct summary summary = { 0 };
	const uint32_t chip = htobe32(1);
	struct source *source;

	machine_boot("power9");
	machine_put_bytes(&chip, sizeof(chip), TREE "/cpus/core@100/ibm,chip-id");
	for (int core = 0; core < MACHINE_CORES; core++)
		machine_set_online(1, core, false);
	source = machine_source();
	summary_add(&summary, source->sample(source));
	assert_shown(&summary, text, "\nchip 1     memory not available (it is offline)");
	assert_shown(&summary, text, "\nmachine    memory not available (a part of the total");
}

TEST(runs_give_the_mean_and_the_standard_deviation)
{
	AUTO_CLEAR struct summary summary = { 0 };

	for (int run = 1; run <= 3; run++)
		summary_add(&summary, fill(100 * run, run));
	assert_shown(&summary, text, "For 2.000 s (+- 50.0%), as the mean of 3 runs:\n");
	assert_shown(&summary, text, "  core 0   instructions      200      100/s (+- 50.0%)");
	assert_shown(&summary, json, "{\"value\":1400,\"per_second\":700,\"spread\":700}");
	assert_shown(&summary, json, "\"runs\":3,\"seconds_spread\":1.000000");
	assert_shown(&summary, csv, ",0,,memory_read_bytes,1024,512,,chip,,3,0,,\n");
}

TEST(what_one_run_lacks_has_no_mean)
{
	for (int bad = 0; bad < 2; bad++) {
		AUTO_CLEAR struct summary summary = { 0 };

		for (int run = 0; run < 2; run++) {
			fill(100, 1)->count -= run == bad;
			places[1].readings[INSTRUCTIONS].gap = run == bad ? GAP_OFFLINE : GAP_NONE;
			summary_add(&summary, &sample);
		}
		assert_shown(&summary, csv, ",0,0,instructions,,,\"it is offline\"");
		assert_shown(&summary, csv, ",8,0,instructions,,,\"it was not counted for a part");
		assert_shown(&summary, csv, ",0,1,instructions,200,");
	}
}

TEST(a_region_s_name_and_visits_are_in_every_format_as_text)
{
	AUTO_CLEAR struct summary summary = { .region = "=a\"\033", .visits = 7 };

	summary_add(&summary, fill(100, 2));
	assert_shown(&summary, text, "Region =a\"\\x1b, 7 visits in 2.000 s:\n");
	assert_shown(&summary, json, "\"region\":\"=a\\\"\\\\x1b\",\"visits\":7,");
	assert_shown(&summary, csv, ",machine,,1,,\"'=a\"\"\\x1b\",7\n");
	summary_add(&summary, fill(100, 2));
	assert_shown(&summary, json, "\"visits\":3.50,");
}

static const struct reading *instructions_in(const struct sum *sum, size_t place)
{
	return &sum->sample.places[place].readings[INSTRUCTIONS];
}

TEST(a_sum_adds_amounts_and_seconds_and_keeps_each_gap)
{
	struct sum sum = { 0 };

	fill(100, 1)->places[1].readings[INSTRUCTIONS].gap = GAP_WENT_BACK;
	sum_add(&sum, &sample);
	sum_add(&sum, fill(10, 2));
	assert_true(sum.sample.seconds == 3);
	assert_int_equal(instructions_in(&sum, 1)->gap, GAP_WENT_BACK);
	assert_int_equal(instructions_in(&sum, 2)->gap, GAP_NONE);
	assert_int_equal(instructions_in(&sum, 2)->amount, 220);
	sum_clear(&sum);
}

TEST(a_place_that_a_part_lacks_is_not_available_in_the_sum)
{
	for (int bad = 0; bad < 2; bad++) {
		struct sum sum = { 0 };

		for (int part = 0; part < 2; part++) {
			fill(100, 1)->count -= part == bad;
			sum_add(&sum, &sample);
		}
		assert_int_equal(instructions_in(&sum, 4)->gap, GAP_INTERRUPTED);
		assert_int_equal(instructions_in(&sum, 1)->gap, GAP_NONE);
		sum_clear(&sum);
	}
}

TEST(parts_with_no_posting_spoil_a_sum_only_if_it_has_no_others)
{
	static const struct {
		double seconds;
		enum gap of_part, of_sum;
	} steps[] = {
		{ 1, GAP_NOT_POSTED, GAP_NOT_POSTED }, { 50, GAP_NOT_POSTED, GAP_NOT_POSTED },
		{ 250, GAP_NONE, GAP_NONE },	       { 1, GAP_NOT_POSTED, GAP_NONE },
		{ 500, GAP_NOT_POSTED, GAP_NONE },     { 1, GAP_OFFLINE, GAP_OFFLINE },
		{ 1000, GAP_NONE, GAP_OFFLINE },
	};
	struct sum sum = { 0 };

	for_each_item(step, steps) {
		fill(100, step->seconds)->places[1].readings[INSTRUCTIONS].gap = step->of_part;
		sum_add(&sum, &sample);
		assert_int_equal(instructions_in(&sum, 1)->gap, step->of_sum);
	}
	sum_clear(&sum);
}

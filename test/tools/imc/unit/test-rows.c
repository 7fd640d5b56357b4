// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The rows of imc top: their order, their history and their scale. */
#include "external/common/memory.h"
#include "external/imc/top/rows.h"
#include "samples.h"

static struct rows rows;

static void start(void)
{
	free(rows.all);
	rows = (struct rows){ 0 };
}

static struct place core(int number, double instructions)
{
	return (struct place){ .chip = 0,
			       .core = number,
			       .readings = { [INSTRUCTIONS].amount = instructions } };
}

static void add(struct place *places, size_t count)
{
	rows_add_sample(&rows, &(struct sample){ .seconds = 2, .places = places, .count = count });
}

TEST(each_node_has_a_heading_then_memory_then_cores_unless_it_is_down)
{
	static const enum metric expected[] = { HEADING,     MEMORY_READ,    MEMORY_WRITTEN,
						MEMORY_READ, MEMORY_WRITTEN, INSTRUCTIONS,
						HEADING };
	static const struct node up = { .peer = "a" },
				 down = { .peer = "b", .down_because = "off" };
	struct place places[] = { { .chip = 0, .core = WHOLE_CHIP },
				  core(0, 1),
				  { .chip = 1, .core = WHOLE_CHIP } };
	struct sample second = { .places = places, .count = 3, .node = &down };

	start();
	rows_add_sample(&rows, &(struct sample){ .elapsed = 1,
						 .seconds = 1,
						 .places = places,
						 .count = 3,
						 .node = &up,
						 .next = &second });
	assert_int_equal(rows.count, ARRAY_SIZE(expected));
	for (size_t i = 0; i < rows.count; i++)
		assert_int_equal(rows.all[i].metric, expected[i]);
	assert_ptr_equal(rows.all[rows.count - 1].node, &down);
}

TEST(the_overview_has_the_nodes_that_are_down_first_and_no_total_that_lacks_a_part)
{
	static const struct node up = { .peer = "a" },
				 down = { .peer = "b", .down_because = "off" };
	struct place whole[] = { core(0, 2), core(1, 4) }, part[] = { core(0, 8), core(1, 8) };
	struct sample third = { .node = &down };
	struct sample second = {
		.seconds = 2, .places = whole, .count = 2, .node = &up, .next = &third
	};
	AUTO_FREE struct row *nodes = NULL;
	size_t count;

	start();
	part[1].readings[INSTRUCTIONS].gap = GAP_OFFLINE;
	rows.busiest_first = true;
	rows_add_sample(
		&rows,
		&(struct sample){
			.seconds = 2, .places = part, .count = 2, .node = &up, .next = &second });
	nodes = rows_headings(&rows, &count);
	assert_int_equal(count, 3);
	assert_ptr_equal(nodes[0].node, &down);
	assert_true(nodes[1].history[0] == 3);
	assert_int_equal(nodes[2].place.readings[INSTRUCTIONS].gap, GAP_PART_MISSING);
	assert_int_equal(rows_of_node(&rows, 1).count, 3);
}

TEST(a_row_keeps_its_own_history_however_the_rows_are_sorted)
{
	double rates[2 * HISTORY_LENGTH][8];
	unsigned short seed[3] = { 5 };

	start();
	for (int now = 0; now < (int)ARRAY_SIZE(rates); now++) {
		struct place places[8];

		for (int i = 0; i < 8; i++) {
			bool is_offline = nrand48(seed) % 8 == 0;

			rates[now][i] = is_offline ? NO_RATE : (double)(nrand48(seed) % 50);
			places[i] = core(i, is_offline ? 0 : 2 * rates[now][i]);
			places[i].readings[INSTRUCTIONS].gap = is_offline ? GAP_OFFLINE : GAP_NONE;
		}
		rows.busiest_first = nrand48(seed) % 2;
		add(places, 8);
		assert_int_equal(rows.count, 8);
		for (int i = 0; i < 8; i++) {
			const struct row *row = &rows.all[i];

			assert_true(rows.busiest_first ? !i || row[-1].history[0] >= row->history[0]
						       : row->place.core == i);
			for (int age = 0; age < HISTORY_LENGTH; age++)
				assert_true(
					row->history[age] ==
					(age > now ? NO_RATE : rates[now - age][row->place.core]));
		}
	}
}

TEST(a_new_row_has_no_history)
{
	start();
	add((struct place[]){ core(4, 20) }, 1);
	add((struct place[]){ core(2, 60), core(4, 40) }, 2);
	assert_true(rows.all[0].history[1] == NO_RATE);
	assert_true(rows.all[1].history[1] == 10);
}

TEST(the_scale_is_the_least_round_rate_above_those_in_view)
{
	start();
	add((struct place[]){ core(0, 2 * 2.1e9) }, 1);
	add((struct place[]){ { .chip = 0,
				.core = WHOLE_CHIP,
				.readings = { [MEMORY_READ].amount = 6 << 20 } },
			      core(0, 2 * 1.5e6) },
	    2);
	assert_int_equal(rows_scale(&rows, true, 1), 2000000);
	assert_int_equal(rows_scale(&rows, true, 2), 5000000000);
	assert_int_equal(rows_scale(&rows, false, 2), 4 << 20);
}

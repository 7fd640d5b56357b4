// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* A node's directory, from the node's samples to the collector's. */
#include "external/imc/remote/directory-write.h"
#include "machine.h"
#include "samples.h"

static struct directory directory;
static struct place places[3];
static struct sample local, collected;
static struct snapshot last;

/* The node reads its counters a second after the last time. */
static void node_reads(void)
{
	local.elapsed++;
	directory_add(&directory, &local);
}

static void collect(void)
{
	struct snapshot now;

	assert_null(directory_parse(&directory, sizeof(directory), &now));
	directory_compare(last.records ? &last : NULL, &now, &collected);
	free(last.records);
	last = now;
}

static void start_node(void)
{
	memset(&directory, 0, sizeof(directory));
	places[0] = (struct place){ .chip = 8, .core = WHOLE_CHIP };
	places[1] = (struct place){ .chip = 8, .core = 0 };
	places[2] = (struct place){ .chip = 8, .core = 5 };
	local = (struct sample){ .places = places, .count = ARRAY_SIZE(places) };
	directory_start(&directory, "node", "POWER9");
	node_reads();
}

static void start(void)
{
	free(last.records);
	free(collected.places);
	last = (struct snapshot){ 0 };
	collected = (struct sample){ 0 };
	start_node();
	collect();
}

static const struct reading *memory_read(void)
{
	return reading_at(&collected, 8, 0, MEMORY_READ);
}

TEST(a_collector_gets_the_sum_of_the_readings_since_its_last)
{
	unsigned short seed[3] = { 4 };

	start();
	for (int round = 0; round < 100; round++) {
		double sums[ARRAY_SIZE(places)][METRICS] = { 0 };
		long readings = 1 + nrand48(seed) % 5;

		for (long left = readings; left; left--) {
			for (size_t i = 0; i < ARRAY_SIZE(places); i++)
				for (enum metric metric = 0; metric < METRICS; metric++)
					sums[i][metric] += places[i].readings[metric].amount =
						(double)nrand48(seed);
			node_reads();
		}
		collect();
		assert_true(collected.seconds == (double)readings);
		for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
			for (enum metric metric = 0; metric < METRICS; metric++) {
				const struct reading *reading =
					&collected.places[i].readings[metric];
				bool is_served = directory_slot(metric) >= 0;

				if (!place_has(&places[i], metric))
					continue;
				assert_int_equal(reading->gap,
						 is_served ? GAP_NONE : GAP_NOT_SERVED);
				assert_int_equal(reading->amount, is_served ? sums[i][metric] : 0);
			}
		}
	}
}

TEST(the_counts_lie_where_the_manual_says)
{
	static const struct {
		enum metric metric;
		size_t offset;
	} published[] = {
		{ MEMORY_READ, 256 + 16 },	   { MEMORY_WRITTEN, 256 + 32 },
		{ INSTRUCTIONS, 320 + 16 },	   { USER_INSTRUCTIONS, 320 + 32 },
		{ KERNEL_INSTRUCTIONS, 320 + 48 },
	};

	start();
	for (enum metric metric = 0; metric < METRICS; metric++)
		places[0].readings[metric].amount = places[1].readings[metric].amount =
			100 + metric;
	node_reads();
	for_each_item(count, published)
		assert_int_equal(load_be((char *)&directory + count->offset, 8),
				 100 + count->metric);
}

TEST(one_directory_or_the_same_one_again_gives_no_count)
{
	start();
	assert_int_equal(memory_read()->gap, GAP_NODE_IS_NEW);
	collect();
	assert_int_equal(memory_read()->gap, GAP_NODE_STALLED);
}

TEST(no_interval_spans_a_restart_and_the_total_carries_on)
{
	start();
	places[0].readings[MEMORY_READ].amount = 40;
	node_reads();
	collect();

	start_node();
	places[0].readings[MEMORY_READ].amount = 50;
	node_reads();
	node_reads();
	collect();
	assert_int_equal(memory_read()->gap, GAP_NODE_RESTARTED);
	assert_int_equal(memory_read()->total, 40);
	node_reads();
	collect();
	assert_int_equal(memory_read()->total, 90);
}

TEST(a_node_s_reason_reaches_the_collector)
{
	start();
	for (enum gap gap = GAP_NONE; gap < GAP_UNKNOWN; gap++) {
		places[0].readings[MEMORY_READ].gap = gap;
		node_reads();
		collect();
		assert_int_equal(memory_read()->gap, gap);
	}
}

TEST(a_gap_that_has_ended_still_spoils_its_interval)
{
	start();
	places[0].readings[MEMORY_READ].gap = GAP_NEST_STOPPED;
	node_reads();
	places[0].readings[MEMORY_READ].gap = GAP_NONE;
	node_reads();
	collect();
	assert_int_equal(memory_read()->gap, GAP_INTERRUPTED);
}

TEST(a_new_core_leaves_the_others_their_counts)
{
	struct place more[] = {
		{ .chip = 8, .core = WHOLE_CHIP },
		{ .chip = 8, .core = 0 },
		{ .chip = 8, .core = 2 },
		{ .chip = 8, .core = 5, .readings = { [INSTRUCTIONS].amount = 3 } }
	};

	start();
	places[2].readings[INSTRUCTIONS].amount = 1000;
	node_reads();
	collect();
	local.places = more;
	local.count = ARRAY_SIZE(more);
	node_reads();
	collect();
	assert_int_equal(reading_at(&collected, 8, 2, INSTRUCTIONS)->gap, GAP_WAS_OFFLINE);
	assert_int_equal(reading_at(&collected, 8, 5, INSTRUCTIONS)->amount, 3);
	assert_int_equal(reading_at(&collected, 8, 5, INSTRUCTIONS)->total, 1003);
}

TEST(a_damaged_directory_is_refused_with_its_fault)
{
	static const struct {
		size_t offset, size;
		int byte;
		const char *fault;
	} damages[] = {
		{ 0, 1, 'X', "does not run" },
		{ 7, 1, 2, "version" },
		{ 10, 1, 0, "impossible sizes" },
		{ 15, 1, 63, "impossible sizes" },
		{ 16, 1, 1, "impossible sizes" },
		{ offsetof(struct directory_header, name), 72, 'a', "no end" },
		{ offsetof(struct directory_header, processor), 32, 'a', "no end" },
		{ 256 + 64 + 8, 1, 1, "kept changing" },
		{ 256 + 128 + 3, 1, 0, "out of order" },
	};
	struct snapshot snapshot;

	for_each_item(damage, damages) {
		const char *fault;

		start_node();
		memset((char *)&directory + damage->offset, damage->byte, damage->size);
		fault = directory_parse(&directory, sizeof(directory), &snapshot) ?: "(accepted)";
		assert_contains(fault, damage->fault);
	}
}

TEST(no_part_of_a_directory_passes_for_the_whole)
{
	struct snapshot snapshot;

	start_node();
	for (size_t size = 1; size < offsetof(struct directory, records[3]); size++) {
		AUTO_FREE void *part = memcpy(allocated(malloc(size)), &directory, size);

		assert_non_null(directory_parse(part, size, &snapshot));
	}
}

/* A later release may put a metric there, and its collector must not take that for a count of 0. */
TEST(a_place_that_the_node_does_not_fill_says_so)
{
	const struct directory_record *chip = &directory.records[0];
	bool is_filled[COUNTS_IN_RECORD] = { false };

	start();
	for (enum metric metric = 0; metric < METRICS; metric++)
		if (place_has(&places[0], metric) && directory_slot(metric) >= 0)
			is_filled[directory_slot(metric)] = true;
	for (int slot = 0; slot < COUNTS_IN_RECORD; slot++)
		assert_int_equal(from_be32(chip->counts[slot].gap), is_filled[slot] ? 0 : 9);
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The local source, on a machine whose cores and microcode come and go. */
#include <endian.h>
#include <math.h>
#include <sanitizer/lsan_interface.h>

#include "external/imc/linux/device-tree.h"
#include "external/imc/linux/mapped.h"
#include "external/imc/engines/source.h"
#include "external/imc/linux/sysfs.h"
#include "machine.h"
#include "samples.h"

#define BYTES_PER_COUNT	       (256L * 64)
#define INSTRUCTIONS_PER_COUNT 512L

#define assert_amount(reading, expected) \
	(assert_int_equal((reading)->gap, GAP_NONE), assert_int_equal((reading)->amount, expected))

static void read_memory(int chip, int64_t counts)
{
	machine_count("nest_mcs01_imc", "PM_MCS01_128B_RD_DISP_PORT01", chip, 0, counts);
}

static void run(int chip, int core, int64_t counts)
{
	machine_count("core_imc", "CPM_NON_IDLE_INST", chip, core, counts);
}

static struct source *start(void)
{
	machine_boot("power9");
	return machine_source();
}

TEST(a_sample_has_the_gain_since_the_last_and_the_total_since_the_start)
{
	unsigned short seed[3] = { 3 };
	struct source *source;
	int64_t total = 0;

	machine_boot("power9");
	read_memory(1, 12345);
	source = machine_source();
	for (int i = 0; i < 20; i++) {
		int64_t counts = nrand48(seed);
		const struct reading *reading;

		read_memory(1, counts);
		total += counts;
		reading = reading_at(source->sample(source), 1, 0, MEMORY_READ);
		assert_amount(reading, counts * BYTES_PER_COUNT);
		assert_int_equal(reading->total, total * BYTES_PER_COUNT);
	}
}

TEST(the_intervals_cover_the_run)
{
	struct source *source = start();
	double covered = 0;

	for (int i = 0; i < 5; i++) {
		const struct sample *sample = source->sample(source);

		assert_true(sample->seconds > 0);
		covered += sample->seconds;
		assert_true(fabs(covered - sample->elapsed) < 1e-9);
	}
}

TEST(a_count_that_went_back_is_not_available_for_one_sample)
{
	struct source *source = start();
	const struct sample *sample;

	read_memory(0, 10);
	source->sample(source);
	read_memory(0, -7);
	sample = source->sample(source);
	assert_int_equal(reading_at(sample, 0, 0, MEMORY_READ)->gap, GAP_WENT_BACK);
	assert_amount(reading_at(sample, 0, 0, MEMORY_WRITTEN), 0);

	read_memory(0, 2);
	sample = source->sample(source);
	assert_amount(reading_at(sample, 0, 0, MEMORY_READ), 2 * BYTES_PER_COUNT);
	assert_int_equal(reading_at(sample, 0, 0, MEMORY_READ)->total, 12 * BYTES_PER_COUNT);
}

TEST(an_offline_core_is_not_available_until_a_whole_interval_has_passed)
{
	struct source *source = start();
	const struct sample *sample;

	machine_set_online(1, 1, false);
	run(1, 0, 3);
	sample = source->sample(source);
	assert_int_equal(reading_at(sample, 1, 1, INSTRUCTIONS)->gap, GAP_OFFLINE);
	assert_amount(reading_at(sample, 1, 0, INSTRUCTIONS), 3 * INSTRUCTIONS_PER_COUNT);

	machine_set_online(1, 1, true);
	assert_int_equal(reading_at(source->sample(source), 1, 1, INSTRUCTIONS)->gap,
			 GAP_WAS_OFFLINE);
	run(1, 1, 4);
	sample = source->sample(source);
	assert_amount(reading_at(sample, 1, 1, INSTRUCTIONS), 4 * INSTRUCTIONS_PER_COUNT);
}

TEST(a_core_that_was_offline_for_a_moment_is_not_available)
{
	struct source *source = start();

	machine_set_online(0, 1, false);
	machine_set_online(0, 1, true);
	assert_int_equal(reading_at(source->sample(source), 0, 1, INSTRUCTIONS)->gap,
			 GAP_WAS_OFFLINE);
}

TEST(a_core_that_comes_online_later_takes_its_place_in_order)
{
	const struct sample *sample;
	struct source *source;

	machine_boot("power9");
	machine_set_online(0, 1, false);
	source = machine_source();
	assert_int_equal(source->sample(source)->count, 5);
	machine_set_online(0, 1, true);
	run(1, 0, 3);
	sample = source->sample(source);
	assert_int_equal(sample->count, 6);
	for (size_t i = 1; i < sample->count; i++)
		assert_true(place_order(&sample->places[i - 1], &sample->places[i]) < 0);
	assert_amount(reading_at(sample, 1, 0, INSTRUCTIONS), 3 * INSTRUCTIONS_PER_COUNT);
}

TEST(a_dead_microcode_is_not_taken_for_a_quiet_chip)
{
	struct source *source = start();
	const struct sample *sample;

	machine_set_microcode(1, false);
	read_memory(1, 5);
	sample = source->sample(source);
	assert_int_equal(reading_at(sample, 1, 0, MEMORY_READ)->gap, GAP_NEST_STOPPED);
	assert_int_equal(reading_at(sample, 1, 0, MEMORY_READ)->total, 0);
	assert_amount(reading_at(sample, 0, 0, MEMORY_READ), 0);
}

TEST(a_metric_with_no_event_says_which_kind_it_lacks)
{
	struct source *source;

	machine_boot("power9");
	machine_remove(PMU_FOLDER "/nest_");
	machine_remove(PMU_FOLDER "/core_imc/events/CPM_CS_INST_USER");
	machine_remove(PMU_FOLDER "/core_imc/events/CPM_MSR_");
	source = machine_source();
	assert_int_equal(reading_at(source->sample(source), 0, 0, MEMORY_READ)->gap,
			 GAP_NO_NEST_EVENT);
	assert_int_equal(reading_at(source->sample(source), 0, 0, USER_INSTRUCTIONS)->gap,
			 GAP_NO_CORE_EVENT);
	machine_wait(1);
	assert_int_equal(reading_at(source->sample(source), 0, 0, INSTRUCTIONS)->gap, GAP_NONE);
}

/* Chip 0's nest counters are at 0x1000, and chip 1's at 0x9000. Each has 0x1000 bytes. */
static void place_nests(const char *iomem)
{
	const uint32_t chips[] = { htobe32(0), htobe32(1) }, size = htobe32(0x1000);
	const uint64_t bases[] = { htobe64(0x1000), htobe64(0x9000) };

	machine_put_bytes(chips, sizeof(chips), TREE_CATALOG "/mcs01/chip-id");
	machine_put_bytes(bases, sizeof(bases), TREE_CATALOG "/mcs01/base-addr");
	machine_put_bytes(&size, sizeof(size), TREE_CATALOG "/mcs01/size");
	machine_put(iomem, "/proc/iomem");
}

TEST(a_nest_that_linux_has_not_mapped_is_not_read)
{
	const struct sample *sample;
	struct source *source;

	machine_boot("power9");
	place_nests("0-7fff : System RAM\n");
	source = machine_source();
	machine_wait(1);
	sample = source->sample(source);
	assert_int_equal(reading_at(sample, 1, 0, MEMORY_READ)->gap, GAP_UNMAPPED);
	assert_amount(reading_at(sample, 0, 0, MEMORY_READ), 0);
	assert_amount(reading_at(sample, 1, 0, INSTRUCTIONS), 0);
}

TEST(a_nest_is_mapped_only_if_ram_covers_all_of_it)
{
	static const struct {
		const char *iomem, *arguments;
		bool is_mapped;
	} cases[] = {
		{ "0-9fff : System RAM\n", "mem=1G", true },
		{ "0-9ffe : System RAM\n", "quiet", false },
		{ "0-97ff : System RAM\n9800-ffff : System RAM\n", "quiet", true },
		{ "0-97fe : System RAM\n9800-ffff : System RAM\n", "quiet", false },
		{ "0-7fff : System RAM\n8000-ffff : reserved\n", "quiet", false },
		/* An ordinary user sees no addresses. */
		{ "0-0 : System RAM\n", "quiet", true },
		{ "0-0 : System RAM\n", "quiet mem=1G", true },
		{ "0-0 : System RAM\n", "quiet mem=36K", false },
	};

	machine_reset();
	for_each_item(each, cases) {
		place_nests(each->iomem);
		machine_put(each->arguments, "/proc/cmdline");
		assert_int_equal(nest_is_mapped(1), each->is_mapped);
	}
	place_nests("0-ffff : System RAM\n");
	machine_put("ELF", "/proc/vmcore");
	assert_false(nest_is_mapped(1));
}

TEST(a_plan_can_have_more_columns_than_there_are_metrics)
{
	static const struct metric_kind kind = { .per_core = true };
	struct term terms[METRICS + 3];
	struct plan plan = { 0 };
	const struct sample *sample;
	struct source *source;

	machine_boot("power9");
	for (size_t i = 0; i < ARRAY_SIZE(terms); i++) {
		terms[i] = (struct term){ 0, "core", "CPM_NON_IDLE_INST", (double)i + 1 };
		plan_add_column(&plan, &kind);
		assert_true(plan_add_term(&plan, &terms[i]));
	}
	source = source_open_plan(&plan);
	__lsan_ignore_object(source);
	run(1, 1, 2);
	sample = source->sample(source);
	assert_int_equal(sample->count, MACHINE_CHIPS * MACHINE_CORES);
	for (size_t i = 0; i < ARRAY_SIZE(terms); i++)
		assert_amount(reading_in(&sample->places[3], i),
			      (i + 1) * 2 * INSTRUCTIONS_PER_COUNT);
}

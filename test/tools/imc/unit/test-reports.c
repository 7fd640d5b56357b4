// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Samples and the list of events, in each format. */
#include <endian.h>

#include "external/imc/linux/device-tree.h"
#include "external/imc/linux/sysfs.h"
#include "external/imc/report/event-list.h"
#include "external/imc/report/report.h"
#include "machine.h"
#include "samples.h"

/* Its escape sequence would turn a terminal red, and its first character starts a formula. */
#define ODD_TEXT "=a\"b\\c,d\ne\033[31m\xff"

static struct place places[] = {
	{ .chip = 0,
	  .core = WHOLE_CHIP,
	  .readings = { [MEMORY_READ] = { .amount = 4096, .total = 9000 } } },
	{ .core = 3,
	  .readings = { [INSTRUCTIONS].amount = 5000,
			[USER_INSTRUCTIONS].amount = 3000,
			[KERNEL_INSTRUCTIONS].amount = 1000 } },
	{ .chip = 1,
	  .core = WHOLE_CHIP,
	  .readings = { [MEMORY_READ].gap = GAP_NO_NEST, [MEMORY_WRITTEN].gap = GAP_NO_NEST } },
};
static const struct sample local = {
	.elapsed = 6, .seconds = 2, .places = places, .count = ARRAY_SIZE(places)
};

static const struct node odd = { ODD_TEXT, ODD_TEXT, "POWER9", NULL };
static const struct node lost = { "far", NULL, NULL, "it does not answer" };
static const struct sample down = {
	.elapsed = 6, .seconds = 2, .places = places, .count = ARRAY_SIZE(places), .node = &lost
};
static const struct sample up = { .elapsed = 6,
				  .seconds = 2,
				  .places = places,
				  .count = ARRAY_SIZE(places),
				  .node = &odd,
				  .next = &down };

TEST(text_has_amounts_rates_shares_and_reasons)
{
	AUTO_FREE char *text = PRINTED(report_text(out, &local, true));

	assert_contains(text, "From 4.00 s to 6.00 s:\nchip 0     memory read 4.00 KiB 2.00 KiB/s");
	assert_contains(
		text,
		"  core 3   instructions   5.00 k   2.50 k/s  user   3.00 k  75%  kernel   1.00 k  25%");
	assert_contains(text, "not available");
	assert_contains(text, " (this chip has no nest counters; \"imc status\" says why)\n");
}

TEST(json_has_null_and_a_reason_in_place_of_a_number)
{
	AUTO_FREE char *json = SAMPLE_AS(json, &local, true);

	assert_contains(json, "{\"time\":6.000000,\"seconds\":2.000000,\"chips\":[{\"chip\":0,");
	assert_contains(json, "\"memory_read_bytes\":{\"value\":4096,\"per_second\":2048}");
	assert_contains(json, "\"cores\":[{\"chip\":0,\"core\":3,");
	assert_contains(json,
			"{\"value\":null,\"per_second\":null,\"not_available\":\"this chip has no");
}

TEST(csv_has_one_header_and_no_number_beside_a_reason)
{
	AUTO_FREE char *first = SAMPLE_AS(csv, &local, true);
	AUTO_FREE char *later = SAMPLE_AS(csv, &local, false);

	assert_contains(first, "time,seconds,chip,core,metric,value,per_second,not_available\n");
	assert_string_equal(strchr(first, '\n') + 1, later);
	assert_contains(later, "6.000000,2.000000,0,,memory_read_bytes,4096,2048,\n");
	assert_contains(later, "6.000000,2.000000,0,3,instructions,5000,2500,\n");
	assert_contains(later, ",1,,memory_read_bytes,,,\"this chip has no nest counters; \"\"imc");
}

TEST(prometheus_gets_rates_or_totals_and_a_reason_in_place_of_a_series)
{
	AUTO_FREE char *rates = NULL, *totals = NULL;

	machine_reset();
	machine_put("9", PMU_FOLDER "/nest_a\"b_imc/type");
	rates = PRINTED(report_prometheus(out, &local, false));
	totals = PRINTED(report_prometheus(out, &local, true));
	assert_contains(rates, " gauge\nimc_memory_read_bytes_per_second{chip=\"0\"} 2048\n# HELP");
	assert_contains(totals, " counter\nimc_memory_read_bytes_total{chip=\"0\"} 9000\n# HELP");
	assert_contains(
		rates,
		"imc_not_available{chip=\"1\",metric=\"memory_read_bytes\",reason=\"this chip");
	assert_contains(rates, "\nimc_pmu_info{pmu=\"nest_a\\\"b_imc\"} 1\n");
}

TEST(an_alert_can_tell_each_chip_s_missing_series_by_their_cause)
{
	struct place lacking[] = {
		{ 0, WHOLE_CHIP, .readings[MEMORY_READ].gap = GAP_NEST_STOPPED },
		{ 0, 0, .readings[INSTRUCTIONS].gap = GAP_LENT },
		{ 0, 1, .readings[INSTRUCTIONS].gap = GAP_CORES_TAKEN },
		{ 8, WHOLE_CHIP, .readings[MEMORY_READ].gap = GAP_NO_NEST },
		{ 8, 0, .readings[INSTRUCTIONS].gap = GAP_CORE_STOPPED },
	};
	struct sample sample = { .places = lacking, .count = COUNT_OF(lacking) };
	AUTO_FREE char *series = NULL;

	machine_reset();
	series = PRINTED(report_prometheus(out, &sample, true));
	assert_contains(series, " gauge\nimc_missing_series{chip=\"0\",cause=\"in-use\"} 2\n"
				"imc_missing_series{chip=\"0\",cause=\"microcode-stopped\"} 1\n"
				"imc_missing_series{chip=\"8\",cause=\"fault\"} 1\n"
				"imc_missing_series{chip=\"8\",cause=\"no-nest\"} 1\n# HELP");
}

TEST(a_node_that_is_down_has_a_reason_and_none_of_its_old_counts)
{
	AUTO_FREE char *text = PRINTED(report_text(out, &down, true));
	AUTO_FREE char *json = SAMPLE_AS(json, &down, true);
	AUTO_FREE char *csv = SAMPLE_AS(csv, &down, false);
	AUTO_FREE char *series = PRINTED(report_prometheus(out, &up, true));

	assert_string_equal(
		text, "Node far, for 2.00 s up to 6.00 s:\nnot available (it does not answer)\n");
	assert_contains(
		json,
		"\"up\":false,\"not_available\":\"it does not answer\",\"chips\":[],\"cores\":[],");
	assert_string_equal(csv, "6.000000,2.000000,,,up,0,,\"it does not answer\",\"far\"\n");
	assert_contains(series, "\nimc_up{node=\"far\"} 0\n");
	assert_null(strstr(series, "_total{node=\"far\""));
}

static void assert_plain(const char *text)
{
	for (; *text; text++)
		assert_true(*text == '\n' || (*text >= ' ' && *text <= '~'));
}

TEST(a_node_s_name_stays_text)
{
	AUTO_FREE char *text = PRINTED(report_text(out, &up, true));
	AUTO_FREE char *json = SAMPLE_AS(json, &up, true);
	AUTO_FREE char *csv = SAMPLE_AS(csv, &up, true);
	AUTO_FREE char *series = PRINTED(report_prometheus(out, &up, true));

	assert_contains(text, "(=a\"b\\c,d\\x0ae\\x1b[31m\\xff, POWER9)");
	assert_contains(csv, ",\"'=a\"\"b\\c,d\\x0ae\\x1b[31m\\xff\"\n");
	assert_plain(text);
	assert_plain(json);
	assert_plain(csv);
	assert_plain(series);
}

static void add_event(const char *name, const char *description, bool is_registered)
{
	static int count;

	machine_put(name, TREE_CATALOG "/events/event@%d/event-name", ++count);
	machine_put(description, TREE_CATALOG "/events/event@%d/desc", count);
	if (is_registered)
		machine_put("event=8", PMU_FOLDER "/core_imc/events/CPM_%s", name);
}

static void add_catalog(void)
{
	const uint32_t phandle = htobe32(7);

	machine_reset();
	machine_put("ibm,imc-counters", TREE_CATALOG "/core@18/compatible");
	machine_put("core", TREE_CATALOG "/core@18/name");
	machine_put("CPM_", TREE_CATALOG "/core@18/events-prefix");
	machine_put_bytes(&phandle, sizeof(phandle), TREE_CATALOG "/core@18/events");
	machine_put_bytes(&phandle, sizeof(phandle), TREE_CATALOG "/events/phandle");
	add_event("IDLE_INST", "Instructions", true);
	add_event("IDLE_CYC", "Processor cycles", true);
	add_event("GONE_INST", "Linux has dropped it", false);
	add_event("ODD", ODD_TEXT, true);
}

TEST(a_pattern_is_a_part_of_a_name_or_a_description_or_a_glob_in_any_case)
{
	static const char *const cases[][2] = {
		{ "_inst", "core_imc/CPM_IDLE_INST/\n    Instructions\n" },
		{ "OR CYC", "core_imc/CPM_IDLE_CYC/\n    Processor cycles\n" },
		{ "core_imc/*idle_c??*", "core_imc/CPM_IDLE_CYC/\n    Processor cycles\n" },
		{ "no-such-event", "" },
	};

	add_catalog();
	for_each_item(each, cases) {
		size_t count;
		AUTO_FREE char *text = PRINTED(count = report_events(out, (*each)[0], LIST_TEXT));

		assert_string_equal(text, (*each)[1]);
		assert_int_equal(count, *text != '\0');
	}
}

TEST(a_catalog_s_text_stays_text)
{
	add_catalog();
	for (enum list_format format = LIST_TEXT; format <= LIST_CSV; format++) {
		AUTO_FREE char *text = PRINTED(report_events(out, "ODD", format));

		assert_contains(text, format == LIST_CSV ? ",\"'=a\"\"b" : "x1b[31m");
		assert_plain(text);
	}
}

TEST(the_list_marks_an_event_that_is_not_modelled_in_every_format)
{
	add_catalog();
	machine_put("9", PMU_FOLDER "/core_imc/type");
	for (enum list_format format = LIST_TEXT; format <= LIST_CSV; format++) {
		const char *mark = format == LIST_TEXT ? "/ [not modelled]\n" : "no model feeds";
		AUTO_FREE char *fed = NULL, *unfed = NULL;

		machine_put("core 0x8\n", MODELLED_COUNTERS);
		fed = PRINTED(report_events(out, "IDLE_INST", format));
		machine_put("core 0x80\nnest 0x8\n", MODELLED_COUNTERS);
		unfed = PRINTED(report_events(out, "IDLE_INST", format));
		assert_null(strstr(fed, mark));
		assert_contains(unfed, mark);
	}
}

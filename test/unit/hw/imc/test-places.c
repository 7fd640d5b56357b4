// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Nest events that a catalog puts where POWER9's microcode does not post them. */
#include <stdio.h>

#include "catalog-rig.h"

/* Two units share a list, whose events E0 and E1 have these offsets. The first has @prefix. */
static void build_with(unsigned int events, const char *node, const char *prefix, uint32_t first,
		       uint32_t second)
{
	struct tree_writer out;
	char path[32];

	catalog_begin(&out, blob, 16 * KIB);
	catalog_add_list(&out, "events", 1, events);
	catalog_add_unit(&out, node, 1);
	catalog_add_unit(&out, "xlink1@158", 1);
	finish_blob(&out);
	snprintf(path, sizeof(path), "/%s", node);
	set_text(path, "events-prefix", prefix);
	set_cell("/events/event@0", "reg", first);
	set_cell("/events/event@8", "reg", second);
}

static void build(const char *node, const char *prefix, uint32_t first, uint32_t second)
{
	build_with(2, node, prefix, first, second);
}

static void publish_all(void)
{
	publish_on(FAKE_POWER9, 1, UINT64_MAX);
}

static void assert_uncorrected(void)
{
	assert_true(fdt_first_subnode(tree, fdt_path_offset(tree, "/imc/corrected")) < 0);
}

TEST(a_base_that_the_events_already_include_is_removed)
{
	build("nvlink0@228", "PM_", 0x228, 0x6c0);
	set_text("/events/event@0", "event-name", "NTL0_CLK_CYC");
	set_text("/events/event@8", "event-name", "NPCQ2_CREQ");
	publish_all();
	assert_int_equal(offset_of("nvlink0", "PM_NTL0_CLK_CYC"), 0x228);
	assert_int_equal(offset_of("nvlink0", "PM_NPCQ2_CREQ"), 0x6c0);
	assert_string_equal(text_at("/imc/corrected/unit@0", "cause"), "base-twice");
}

TEST(a_base_stays_if_removing_it_would_move_an_unknown_event)
{
	build("nvlink0@228", "PM_", 0x228, 0x230);
	set_text("/events/event@0", "event-name", "NTL0_CLK_CYC");
	publish_all();
	assert_int_equal(offset_of("nvlink0", "PM_NTL0_CLK_CYC"), 0);
	assert_int_equal(offset_of("nvlink0", "PM_E1"), 0x458);
}

TEST(a_unit_with_no_event_in_its_place_is_dropped)
{
	static const char *const units[][2] = {
		{ "nx@3f8", "PM_NX_" },
		{ "nx@1c8", "PM_NX_" },
		{ "nx@218", "PM_NX_" },
		{ "centaur0@778", "PM_CEN0_" },
	};

	for_each_item(it, units) {
		build((*it)[0], (*it)[1], 0, 8);
		publish_all();
		assert_units("xlink1");
		assert_dropped((*it)[0], "misplaced", "its events");
		assert_int_equal(offset_of("xlink1", "PM_E1"), 0x160);
	}
}

TEST(an_event_that_is_misplaced_in_all_its_units_is_withheld)
{
	build_with(3, "xlink0@118", "PM_XLINK0_", 0x38, 0xc0);
	set_cell("/events/event@10", "reg", 0xc8);
	set_text("/xlink1", "events-prefix", "PM_XLINK1_");
	publish_all();
	assert_int_equal(offset_of("xlink0", "PM_XLINK0_E0"), 0x150);
	assert_int_equal(offset_of("xlink0", "PM_XLINK0_E1"), 0);
	assert_int_equal(offset_of("xlink1", "PM_XLINK1_E1"), 0);
	assert_string_equal(text_at("/imc/corrected/unit@1", "cause"), "misplaced");
	assert_non_null(
		strstr(text_at("/imc/corrected/unit@1", "reason"), "2 of its events, such as E2"));
}

TEST(an_event_that_another_unit_needs_costs_the_unit_in_which_it_is_misplaced)
{
	build("xlink0@118", "PM_XLINK0_", 0x38, 0xc0);
	publish_all();
	assert_dropped("xlink0@118", "misplaced", "E1");
	assert_int_equal(offset_of("xlink1", "PM_E1"), 0x218);
	assert_uncorrected();
}

TEST(events_in_their_place_or_of_another_generation_are_left_alone)
{
	build("nx@1d8", "PM_NX_", 0, 0x38);
	publish_all();
	assert_int_equal(offset_of("nx", "PM_NX_E0"), 0x1d8);
	assert_int_equal(offset_of("nx", "PM_NX_E1"), 0x210);
	assert_uncorrected();

	build("nx@948", "PM_NX_", 0, 8);
	publish_on(FAKE_POWER10, 1, UINT64_MAX);
	assert_int_equal(offset_of("nx", "PM_NX_E1"), 0x950);
	assert_uncorrected();
}

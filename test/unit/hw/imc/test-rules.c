// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The rules and limits that keep a catalog from harming Linux. */
#include <stdio.h>

#include "catalog-rig.h"

#define EVENT "/nx-events/event@8"

static void publish_all(void)
{
	publish_on(FAKE_POWER9, 1, UINT64_MAX);
}

/* These two judge an edited sample, and leave a fresh one. */
static void assert_all_stay(void)
{
	publish_all();
	assert_units(SAMPLE_UNITS);
	build_sample();
}

static void assert_nx_alone_goes(const char *words)
{
	publish_all();
	assert_units("mcs01 core thread trace");
	assert_dropped("nx@3f8", "faulty", words);
	build_sample();
}

static void rename_node(const char *path, const char *name)
{
	assert_int_equal(fdt_set_name(blob, blob_node(path), name), 0);
}

static bool parse(size_t size)
{
	static struct timc_catalog catalog;

	return timc_catalog_parse(&catalog, blob, size, &unit_why);
}

TEST(a_missing_or_malformed_property_costs_its_unit_alone)
{
	static const char *const needed[][2] = {
		{ "/nx", "compatible" }, { "/nx", "type" },	 { "/nx", "reg" },
		{ "/nx", "size" },	 { "/nx", "events" },	 { "/nx", "events-prefix" },
		{ "/nx", "offset" },	 { "/nx", "cb_offset" }, { EVENT, "event-name" },
		{ EVENT, "reg" },
	};

	build_sample();
	for_each_item(it, needed) {
		fdt_delprop(blob, blob_node((*it)[0]), (*it)[1]);
		assert_nx_alone_goes((*it)[1]);
		for (int size = 0; size <= 3; size += 3) {
			set_bytes((*it)[0], (*it)[1], "abc", size);
			assert_nx_alone_goes(" ");
		}
	}
}

TEST(strings_are_terminated_and_within_their_limits)
{
	static const struct {
		const char *path, *name;
		int limit;
	} strings[] = {
		{ "/nx", "events-prefix", 100 }, { "/nx", "scale", 100 }, { "/nx", "unit", 100 },
		{ EVENT, "event-name", 100 },	 { EVENT, "scale", 100 }, { EVENT, "unit", 100 },
		{ EVENT, "desc", 2048 },
	};
	char text[2050] = "";

	memset(text, 'a', 2049);
	build_sample();
	for_each_item(it, strings) {
		set_bytes(it->path, it->name, text, 4);
		assert_nx_alone_goes("unterminated");
		set_text(it->path, it->name, text + 2049 - it->limit);
		assert_all_stay();
		set_text(it->path, it->name, text + 2048 - it->limit);
		assert_nx_alone_goes("longer than");
	}
}

TEST(names_must_be_fit_for_files)
{
	static const char *const events[] = { "", "a/b", "..", "E0", "E0.scale", "E0.unit" };
	static const char *const nodes[] = { "a/b", "", "@8", "a@1@2", "a b", ".." };

	build_sample();
	for_each_item(name, events) {
		set_text(EVENT, "event-name", *name);
		assert_nx_alone_goes(*name);
	}
	for_each_item(name, nodes) {
		rename_node(EVENT, *name);
		assert_nx_alone_goes("node name");
		rename_node("/nx-events", *name);
		assert_nx_alone_goes("node name");
		rename_node("/nx", *name);
		publish_all();
		assert_units("mcs01 core thread trace");
		build_sample();
	}
	rename_node(EVENT, "event@0");
	assert_nx_alone_goes("duplicate");
	set_text("/nx", "events-prefix", "a/");
	assert_nx_alone_goes("events-prefix");

	set_text("/nx", "events-prefix", "a.sc");
	assert_nx_alone_goes("events-prefix");
	set_text("/nx", "events-prefix", ".a");
	assert_nx_alone_goes("events-prefix");
	set_text("/nx", "events-prefix", "a.b");
	assert_all_stay();

	set_text("/nx", "events-prefix", "");
	set_text(EVENT, "event-name", "CYC.1");
	assert_all_stay();
}

TEST(the_first_unit_of_a_name_stands)
{
	build_sample();
	rename_node("/nx", "mcs01@3f8");
	publish_all();
	assert_units("mcs01 core thread trace");
	assert_dropped("mcs01@3f8", "faulty", "duplicate");

	build_sample();
	rename_node("/nx", "core@0");
	set_cell("/core@0", "type", 4);
	set_cell("/core@0", "size", 0x2000);
	publish_all();
	assert_units("mcs01 core thread trace");
	assert_dropped("core@18", "faulty", "duplicate");
}

TEST(core_thread_and_trace_have_exactly_their_names_types_and_sizes)
{
	static const struct {
		const char *path, *rest;
		uint32_t size;
	} units[] = {
		{ "/core", "mcs01 nx", 0x2000 },
		{ "/thread", "mcs01 nx core trace", 0x2000 },
		{ "/trace", "mcs01 nx core thread", 0x40000 },
	};

	for_each_item(it, units) {
		for (int fault = 0; fault < 4; fault++) {
			build_sample();
			if (fault == 0)
				rename_node(it->path, "other@0");
			else if (fault == 1)
				set_cell(it->path, "type", 8);
			else
				set_cell(it->path, "size", it->size + (fault == 2 ? 8 : -8));
			publish_all();
			assert_units(it->rest);
		}
	}
	build_sample();
	set_cell("/nx", "type", 8);
	assert_nx_alone_goes("unknown type");
}

TEST(every_counter_is_aligned_and_ends_within_its_unit)
{
	build_sample();
	set_cell(EVENT, "reg", 0x40000 - 0x3f8 - 8);
	assert_all_stay();
	set_cell(EVENT, "reg", 0x40000 - 0x3f8);
	assert_nx_alone_goes("out of bounds");
	set_cell(EVENT, "reg", 0xfffffff8);
	assert_nx_alone_goes("out of bounds");
	set_cell("/nx", "reg", 0xfffffff8);
	assert_nx_alone_goes("out of bounds");
	set_cell(EVENT, "reg", 12);
	assert_nx_alone_goes("aligned");
	set_cell("/nx", "reg", 4);
	assert_nx_alone_goes("aligned");
}

TEST(only_the_trace_units_trace_cycles_may_lie_outside)
{
	build_sample();
	set_text(EVENT, "event-name", "cycles");
	set_cell(EVENT, "reg", 0x10200000);
	set_text("/nx", "events-prefix", "trace_");
	set_cell("/trace", "events", 2);
	publish_all();
	assert_units("mcs01 core thread");
	set_text("/trace", "events-prefix", "trace_");
	assert_nx_alone_goes("out of bounds");
}

TEST(a_unit_needs_exactly_one_list_with_events_in_it)
{
	build_sample();
	set_cell("/nx", "events", 3);
	assert_nx_alone_goes("dangling");
	set_cell("/nx", "events", 0);
	fdt_delprop(blob, blob_node("/nx-events"), "phandle");
	assert_nx_alone_goes("dangling");
	fdt_add_subnode(blob, 0, "twin");
	set_cell("/twin", "phandle", 2);
	assert_nx_alone_goes("two event lists");
	fdt_del_node(blob, blob_node(EVENT));
	fdt_del_node(blob, blob_node("/nx-events/event@0"));
	assert_nx_alone_goes("empty");
}

TEST(lists_get_fresh_phandles_and_are_published_once_if_used)
{
	build_sample();
	set_cell("/nx-events", "phandle", FIRST_PHANDLE);
	set_cell("/nx", "events", FIRST_PHANDLE);
	publish_all();
	assert_int_equal(events_of(unit("nx")), unit("nx-events"));
	assert_int_equal(events_of(unit("mcs01")), unit("shared-events"));
	assert_int_equal(events_of(unit("core")), unit("shared-events"));
	assert_int_equal(fdt_get_max_phandle(tree), FIRST_PHANDLE + 1);

	publish_on(FAKE_POWER9, 0, 0);
	assert_true(unit("nx-events") < 0);
}

TEST(only_known_properties_at_the_known_depth_are_copied)
{
	static const char *const parents[] = { "/nx", EVENT };
	static const char *const paths[] = { "/", "/nx", "/nx-events", EVENT };

	build_sample();
	for_each_item(path, paths)
		set_text(*path, "stowaway", "stowaway");
	for_each_item(path, parents) {
		int child = fdt_add_subnode(blob, blob_node(*path), "stowaway");

		assert_int_equal(fdt_setprop_string(blob, child, "compatible", "ibm,imc-counters"),
				 0);
	}
	set_text(EVENT, "compatible", "ibm,imc-counters");
	set_text("/nx", "base-addr", "stowaway");
	set_text("/core", "chip-id", "stowaway");
	set_text(EVENT, "desc", "words");
	set_text(EVENT, "scale", "4");
	set_text(EVENT, "unit", "MiB");
	set_text("/nx", "unit", "KiB");
	assert_all_stay();
	assert_null(memmem(tree, fdt_totalsize(tree), "stowaway", 8));
	assert_string_equal(text_at("/imc-counters" EVENT, "desc"), "words");
	assert_string_equal(text_at("/imc-counters" EVENT, "scale"), "4");
	assert_string_equal(text_at("/imc-counters" EVENT, "unit"), "MiB");
	assert_string_equal(text_at("/imc-counters/nx", "unit"), "KiB");
}

/* All the units use the first list. */
static size_t build_sized(int units, int lists, int events_in_each)
{
	struct tree_writer out;
	char node[32];

	catalog_begin(&out, blob, sizeof(blob));
	for (int i = 0; i < lists; i++) {
		snprintf(node, sizeof(node), "list%d", i);
		catalog_add_list(&out, node, i + 1, events_in_each);
	}
	for (int i = 0; i < units; i++) {
		snprintf(node, sizeof(node), "u%d@0", i);
		catalog_add_unit(&out, node, 1);
	}
	finish_blob(&out);
	return fdt_totalsize(blob);
}

TEST(a_catalog_at_a_limit_is_taken_and_one_past_it_is_refused)
{
	build_sized(1024, 1024, 16);
	publish_all();
	assert_int_equal(count_units(), 1024);
	assert_true(parse(2 * MIB));
	assert_refused(parse(2 * MIB + 1), "limit");
	assert_refused(parse(build_sized(1025, 1, 1)), "1024 units");
	assert_refused(parse(build_sized(1, 1025, 1)), "1024 event lists");
	assert_refused(parse(build_sized(1, 5, 3277)), "16384 events");
}

TEST(a_unit_past_an_event_limit_is_dropped)
{
	build_sized(9, 1, 4096);
	publish_all();
	assert_int_equal(count_units(), 8);
	assert_dropped("u8@0", "faulty", "32768 events");

	build_sized(1, 1, 4097);
	publish_all();
	assert_dropped("u0@0", "faulty", "4096 events");
}

TEST(node_names_and_nesting_have_limits)
{
	char name[129] = "";
	int node = 0;

	memset(name, 'a', 128);
	build_sample();
	rename_node(EVENT, name + 1);
	assert_all_stay();
	rename_node(EVENT, name);
	assert_refused(parse(MIB), "127 bytes");

	build_sample();
	for (int depth = 2; depth <= 16; depth++)
		node = fdt_add_subnode(blob, node, "deep");
	assert_true(parse(MIB));
	fdt_add_subnode(blob, node, "deep");
	assert_refused(parse(MIB), "deeper than 16");
}

TEST(a_tree_that_is_no_catalog_is_refused)
{
	build_sample();
	assert_refused(parse(fdt_totalsize(blob) - 1), "claims");
	set_text("/", "compatible", "acme,board");
	assert_refused(parse(MIB), "root");
}

TEST(a_node_name_takes_letters_of_both_cases_and_no_other_signs)
{
	build_sample();
	rename_node(EVENT, "AZaz09,._+-@8");
	assert_all_stay();
	rename_node(EVENT, "a{");
	assert_nx_alone_goes("node name");
	rename_node(EVENT, "A[");
	assert_nx_alone_goes("node name");
	set_text("/nx", "events-prefix", ".");
	assert_nx_alone_goes("events-prefix");
}

TEST(lists_and_units_may_not_share_a_node_name)
{
	build_sample();
	rename_node("/nx-events", "shared-events");
	assert_nx_alone_goes("duplicate node name");
	rename_node("/shared-events", "nx@3f8");
	assert_nx_alone_goes("duplicate node name");
}

TEST(a_name_that_begins_another_is_no_duplicate)
{
	char longer[16];

	/* Some of these meet "E" in the hash table. */
	build_sample();
	for (int i = 0; i < 32; i++) {
		snprintf(longer, sizeof(longer), "E%d", i);
		set_text("/nx-events/event@0", "event-name", longer);
		set_text(EVENT, "event-name", "E");
		assert_all_stay();
	}
}

TEST(a_trace_event_of_another_name_must_lie_inside)
{
	build_sample();
	set_cell(EVENT, "reg", 0x10200000);
	set_cell("/trace", "events", 2);
	set_text("/trace", "events-prefix", "trace_");
	publish_all();
	assert_dropped("trace@0", "faulty", "out of bounds");
}

TEST(the_first_fault_of_a_list_is_the_one_reported)
{
	build_sample();
	fdt_delprop(blob, blob_node("/nx-events/event@0"), "event-name");
	fdt_delprop(blob, blob_node(EVENT), "reg");
	assert_nx_alone_goes("event@0 has no event-name");
}

TEST(a_faulty_unit_keeps_its_reason_on_a_machine_that_lacks_it)
{
	static const struct {
		const char *path, *node;
		unsigned int live;
	} units[] = {
		{ "/nx", "nx@3f8", 0 },
		{ "/nx", "nx@3f8", 1 },
		{ "/nx", "mcs0@3f8", 1 },
		{ "/trace", "trace@0", 1 },
	};

	for_each_item(it, units) {
		build_sample();
		set_cell(it->path, "events", 77);
		rename_node(it->path, it->node);
		publish_on(FAKE_POWER9 & ~0xff, it->live, 0);
		assert_dropped(it->node, "faulty", "dangling");
	}
}

TEST(an_events_property_alone_marks_a_node_as_a_unit)
{
	build_sample();
	fdt_delprop(blob, blob_node("/nx"), "compatible");
	fdt_delprop(blob, blob_node("/nx"), "type");
	assert_nx_alone_goes("compatible");
}

TEST(a_list_may_give_its_phandle_the_old_way)
{
	build_sample();
	fdt_delprop(blob, blob_node("/nx-events"), "phandle");
	set_cell("/nx-events", "linux,phandle", 2);
	assert_all_stay();
}

TEST(a_catalog_without_a_version_is_version_0)
{
	build_sample();
	publish_all();
	fdt_delprop(blob, 0, "version-id");
	publish_all();
	assert_int_equal(cell(fdt_path_offset(tree, "/imc-counters"), "version-id"), 0);
}

TEST(a_catalog_without_units_is_of_no_use)
{
	static struct timc_catalog catalog;
	struct tree_writer out;

	catalog_begin(&out, blob, 16 * KIB);
	finish_blob(&out);
	assert_true(timc_catalog_parse(&catalog, blob, fdt_totalsize(blob), &unit_why));
	assert_refused(timc_catalog_is_usable(&catalog, &unit_why), "no units");
}

TEST(node_names_are_the_same_if_their_unit_addresses_are_the_same_number)
{
	static const struct {
		const char *first, *second;
		bool same;
	} pairs[] = {
		{ "e@8", "e@08", true },
		{ "e@a8", "e@A8", true },
		{ "e@8", "e@0x8", true },
		{ "e@0", "e@", true },
		{ "e@8", "e@10000000000000008", true },
		{ "e@8", "e@80", false },
		{ "e@8", "f@8", false },
		{ "e@0", "e", false },
		{ "e@8,1", "e@08,1", false },
		{ "e@8", "e@8g", false },
		{ "e@100000000", "e@1", false },
	};

	for_each_item(pair, pairs) {
		int event;

		build_sample();
		event = fdt_first_subnode(blob, blob_node("/nx-events"));
		assert_int_equal(fdt_set_name(blob, event, pair->first), 0);
		assert_int_equal(fdt_set_name(blob, fdt_next_subnode(blob, event), pair->second),
				 0);
		publish_on(FAKE_POWER9, 1, UINT64_MAX);
		if (pair->same)
			assert_dropped("nx@3f8", "faulty", "duplicate node name");
		else
			assert_units(SAMPLE_UNITS);
	}
}

TEST(event_names_are_compared_as_text_even_if_they_look_like_node_names)
{
	int event;

	build_sample();
	event = fdt_first_subnode(blob, blob_node("/nx-events"));
	assert_int_equal(fdt_setprop_string(blob, event, "event-name", "e@8"), 0);
	assert_int_equal(
		fdt_setprop_string(blob, fdt_next_subnode(blob, event), "event-name", "e@08"), 0);
	publish_on(FAKE_POWER9, 1, UINT64_MAX);
	assert_units(SAMPLE_UNITS);
}

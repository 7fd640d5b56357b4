// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Faults that once shipped in other firmware, in Linux or in a catalog, and
 * that show in the published tree. Those of the calls are in test-imc-calls.c,
 * -registers.c, -faults.c and -nest.c.
 */
#include <stdio.h>

#include "catalog-rig.h"
#include "fake-ram.h"

#define ALL	   UINT64_MAX
#define BOTH_CHIPS (1 | 1 << CHIP)
#define BIT(n)	   (1ul << (63 - (n)))

#define LINK_SHIFT(n) (50 - 3 * (n))

/* The vectors' meaning, written apart from the firmware's table. */
static struct known_unit {
	char name[16];
	uint64_t bits; /* any one keeps it */
	int link, mode; /* or, with a mode, this does */
} known[100];
static size_t known_count;

/* @count units, numbered in @format, with @width bits each from @bit on. */
static void know(const char *format, int count, int bit, int width)
{
	for (int i = 0; i < count; i++) {
		struct known_unit *entry = &known[known_count++];

		*entry = (struct known_unit){ 0 };
		snprintf(entry->name, sizeof(entry->name), format, i);
		for (int j = 0; j < width; j++)
			entry->bits |= BIT(bit++);
	}
}

static void know_links(const char *format, int mode)
{
	know(format, 8, 0, 0);
	for (int link = 0; link < 8; link++) {
		known[known_count - 8 + link].link = link;
		known[known_count - 8 + link].mode = mode;
	}
}

static void know_power9(void)
{
	know("powerbus0", 1, 0, 1);
	know("mcs01", 1, 1, 2);
	know("mcs23", 1, 3, 2);
	know("mcs45", 1, 5, 2);
	know("mcs67", 1, 7, 2);
	know("mba%d", 8, 9, 1);
	know("centaur%d", 8, 17, 1);
	know("xlink%d", 3, 25, 1);
	know("mcd%d", 2, 28, 1);
	know("phb%d", 6, 30, 1);
	know("nx", 1, 36, 1);
	know("capp%d", 2, 37, 1);
	know("vas", 1, 39, 1);
	know("int", 1, 40, 1);
	know("alink%d", 4, 41, 1);
	know("nvlink%d", 6, 45, 1);
}

static void know_power10(void)
{
	know("pb", 1, 0, 1);
	know("mcs01", 1, 1, 4);
	know("mcs23", 1, 5, 4);
	know("pec%d", 2, 9, 1);
	know_links("xlink%d", 5);
	know_links("alink%d", 6);
	know_links("otl%d_0", 7);
	know_links("otl%d_1", 7);
	know("phb0_%d", 3, 35, 1);
	know("phb1_%d", 3, 38, 1);
	know("ocmb%d", 16, 41, 1);
	know("nx", 1, 57, 1);
}

static void know_units(uint32_t pvr)
{
	known_count = 0;
	know("mcs%d", 8, 0, 0); /* fed in debug modes only */
	if (pvr == FAKE_POWER9)
		know_power9();
	else
		know_power10();
}

static void build_every_unit(uint32_t pvr)
{
	struct tree_writer out;

	know_units(pvr);
	catalog_begin(&out, blob, 64 * KIB);
	catalog_add_list(&out, "events", 1, 1);
	for (size_t i = 0; i < known_count; i++) {
		char node[40];

		snprintf(node, sizeof(node), "%.15s@%zx", known[i].name, 8 * i);
		catalog_add_unit(&out, node, 1);
	}
	if (pvr == FAKE_POWER10)
		catalog_add_unit(&out, "pau@800", 1);
	finish_blob(&out);
}

static bool should_stay(const char *node, uint64_t vector)
{
	size_t length = strcspn(node, "@");

	for (struct known_unit *it = known; it < known + known_count; it++) {
		if (strlen(it->name) != length || strncmp(it->name, node, length) != 0)
			continue;
		if (it->mode)
			return (int)(vector >> LINK_SHIFT(it->link) & 7) == it->mode;
		return vector & it->bits;
	}
	return true; /* pau, core, thread and trace have no bit */
}

/* POWER9's microcode posts nothing where IBM's catalog has these. */
static bool is_misplaced(int node)
{
	const char *prefix = fdt_getprop(blob, node, "events-prefix", NULL);

	return !strcmp(fdt_get_name(blob, node, NULL), "nx@3f8") || !strncmp(prefix, "PM_CEN", 6);
}

static void check_vector(uint32_t pvr, uint64_t vector)
{
	char expected[2048] = "";
	int node, used = 0;

	fdt_for_each_subnode(node, blob, 0) {
		const char *name = fdt_get_name(blob, node, NULL);

		if (strchr(name, '@') && should_stay(name, vector) && !is_misplaced(node))
			used += snprintf(expected + used, sizeof(expected) - used, " %.*s",
					 (int)strcspn(name, "@"), name);
	}
	publish_on(pvr, 1, vector);
	assert_units(expected + 1);
}

static void check_every_bit(uint32_t pvr)
{
	for (int bit = 0; bit < 64; bit++) {
		check_vector(pvr, BIT(bit));
		check_vector(pvr, ~BIT(bit));
	}
}

static void check_every_link_mode(void)
{
	for (int link = 0; link < 8; link++)
		for (uint64_t mode = 0; mode < 8; mode++)
			check_vector(FAKE_POWER10, mode << LINK_SHIFT(link));
}

TEST(each_bit_of_the_power9_vector_decides_its_own_unit)
{
	build_every_unit(FAKE_POWER9);
	check_every_bit(FAKE_POWER9);
}

TEST(each_bit_of_the_power10_vector_decides_its_own_unit)
{
	build_every_unit(FAKE_POWER10);
	check_every_bit(FAKE_POWER10);
}

TEST(each_bit_of_the_power11_vector_decides_the_same_unit_as_on_power10)
{
	build_every_unit(FAKE_POWER10);
	check_every_bit(FAKE_POWER11);
}

TEST(a_power10_link_keeps_only_the_nodes_of_its_mode)
{
	build_every_unit(FAKE_POWER10);
	check_every_link_mode();
	publish_on(FAKE_POWER10, 1, 5ul << 50 | 7ul << 41);
	assert_units("xlink0 otl3_0 otl3_1 pau");
}

TEST(paired_memory_controllers_stay_if_either_is_there)
{
	build_every_unit(FAKE_POWER9);
	publish_on(FAKE_POWER9, 1, BIT(2));
	assert_units("mcs01");
}

TEST(a_unit_is_matched_by_its_whole_name_up_to_the_address)
{
	build_every_unit(FAKE_POWER10);
	publish_on(FAKE_POWER10, 1, ~BIT(42));
	assert_true(unit("ocmb1") < 0);
	assert_true(unit("ocmb10") >= 0 && unit("ocmb15") >= 0);
}

TEST(ibms_catalogs_are_pruned_by_every_bit_and_link_mode)
{
	build_ibm_catalog(FAKE_POWER9);
	know_units(FAKE_POWER9);
	check_every_bit(FAKE_POWER9);

	build_ibm_catalog(FAKE_POWER10);
	know_units(FAKE_POWER10);
	check_every_bit(FAKE_POWER10);
	check_every_link_mode();
}

/* A link has one mode, so it takes three chips to have every link unit. */
static void publish_with_every_link_mode(void)
{
	fake_machine_build(&(struct fake_machine){ .pvr = FAKE_POWER10, .chips = 7 });
	for_each_fake_chip(chip) {
		uint64_t vector = ALL;

		for (int link = 0; link < 8; link++)
			vector ^= (uint64_t)chip->id << LINK_SHIFT(link);
		fake_nest_set(chip->id, FAKE_NEST_STATUS, 1);
		fake_nest_set(chip->id, FAKE_NEST_VECTOR, vector);
	}
	publish();
}

TEST(no_cap_truncates_the_nest_units)
{
	build_every_unit(FAKE_POWER10);
	publish_with_every_link_mode();
	assert_int_equal(count_units(), 61);
}

static int count_events(const char *name)
{
	int event, count = 0;

	fdt_for_each_subnode(event, tree, events_of(unit(name)))
		count++;
	return count;
}

TEST(ibms_catalogs_are_published_whole_but_for_what_the_microcode_does_not_post)
{
	build_ibm_catalog(FAKE_POWER9);
	publish_on(FAKE_POWER9, 1, ALL);
	assert_int_equal(count_units(), 32 + 3);
	assert_int_equal(count_events("core"), 249);
	assert_int_equal(count_events("thread"), 61);
	assert_int_equal(count_events("nvlink5"), 16);
	assert_int_equal(offset_of("nvlink0", "PM_NTL0_CLK_CYC"), 0x228);
	assert_int_equal(offset_of("nvlink5", "PM_NPCQ2_CREQ_BRICK0"), 0x6a8);
	assert_int_equal(count_events("xlink2"), 8);
	assert_dropped("nx@3f8", "misplaced", "does not post");
	assert_dropped("centaur7@918", "misplaced", "does not post");

	build_ibm_catalog(FAKE_POWER10);
	publish_with_every_link_mode();
	assert_int_equal(count_units(), 57 + 3);
	assert_int_equal(count_events("core"), 50);
	assert_int_equal(count_events("thread"), 50);
}

static void check_xlinks(const char *first_event, const char *second_event)
{
	const char *names[] = { "xlink0", "xlink1" };
	const char *events[] = { first_event, second_event };

	publish_on(FAKE_POWER9, 1, ALL);
	fake_ram_store(CHIP_0_HOMER + 0x180118, 1000);
	fake_ram_store(CHIP_0_HOMER + 0x180158, 1001);
	for (int i = 0; i < 2; i++) {
		int node = unit(names[i]);
		uint64_t homer = load_be(property(node, "base-addr", NULL), 8);

		assert_int_equal(fake_ram_load(homer + cell(node, "offset") +
					       offset_of(names[i], events[i])),
				 1000 + i);
	}
}

TEST(counts_posted_at_nest_offset_0x118_show_up_under_xlink0)
{
	struct tree_writer out;

	catalog_begin(&out, blob, 16 * KIB);
	catalog_add_list(&out, "events", 1, 2);
	catalog_add_unit(&out, "xlink1@158", 1);
	catalog_add_unit(&out, "xlink0@118", 1);
	finish_blob(&out);
	check_xlinks("PM_E0", "PM_E0");
}

TEST(ibms_xlink0_reads_nest_offset_0x118)
{
	build_ibm_catalog(FAKE_POWER9);
	check_xlinks("PM_XLINK0_OUT_EVEN_CYC", "PM_XLINK1_OUT_EVEN_CYC");
}

TEST(without_a_homer_low_memory_is_untouched_and_only_the_nest_goes)
{
	build_sample();
	fake_machine_build(&(struct fake_machine){ .pvr = FAKE_POWER9, .chips_without_homer = 1 });
	fake_ram_store(0x1bfc00, 1);
	fake_ram_store(0x1bfc18, ALL);
	publish();
	assert_int_equal(fake_ram_pointers_taken(), 0);
	assert_units("core thread trace");
	assert_null(fdt_getprop(tree, 0, "imc_nest_chip_0", NULL));
	assert_string_equal(text_at("/imc/chips/chip@0", "microcode"), "no-homer");
}

TEST(a_dead_microcode_costs_its_own_chips_nest_and_nothing_else)
{
	static const uint64_t statuses[] = { 0, 3, 4, 5, 1ul << 56 };

	build_sample();
	for (uint64_t live = 0; live <= CHIP; live += CHIP) {
		for_each_item(status, statuses) {
			build_machine(FAKE_POWER9, BOTH_CHIPS, ALL);
			fake_nest_set(CHIP - live, FAKE_NEST_STATUS, *status);
			publish();
			assert_units(SAMPLE_UNITS);
			assert_words(unit("mcs01"), "chip-id", 4, &live, 1);
			assert_words(unit("nx"), "chip-id", 4, &live, 1);
			assert_stop(NEST, 0, SUCCESS);
			assert_stop(NEST, PIR, SUCCESS);
		}
	}
}

TEST(with_no_live_microcode_the_tree_has_exactly_core_thread_and_trace)
{
	build_sample();
	for_each_item(machine, machines) {
		publish_on(machine->pvr, 0, ALL);
		assert_units("core thread trace");
	}
}

TEST(every_chip_is_in_each_nest_units_chip_id_in_step_with_base_addr)
{
	uint64_t ids[16], homers[16];

	build_sample();
	fake_machine_build(&(struct fake_machine){ .pvr = FAKE_POWER10, .chips = 0xffff });
	for (uint32_t id = 0; id < 16; id++) {
		fake_nest_set(id, FAKE_NEST_STATUS, 1 + id % 2);
		fake_nest_set(id, FAKE_NEST_VECTOR, id == 15 ? ALL : 0);
		ids[id] = id;
		homers[id] = id * FAKE_RAM_STRIDE + CHIP_0_HOMER;
	}
	publish();
	for (int i = 0; i < 2; i++) {
		int node = unit(i ? "nx" : "mcs01");

		assert_words(node, "chip-id", 4, ids, 16);
		assert_words(node, "base-addr", 8, homers, 16);
	}
	assert_words(0, "imc_nest_chip_f", 8, (uint64_t[]){ homers[15] + 0x180000, 0x40000 }, 2);
}

TEST(a_dead_chips_vector_keeps_no_unit)
{
	build_sample();
	build_machine(FAKE_POWER9, 1 << CHIP, ALL);
	fake_nest_set(CHIP, FAKE_NEST_VECTOR, BIT(36));
	publish();
	assert_units("nx core thread trace");
}

TEST(thread_and_trace_go_when_core_is_faulty_or_missing)
{
	for (int missing = 0; missing < 2; missing++) {
		build_sample();
		set_cell("/core", "size", 0x1000);
		if (missing)
			fdt_del_node(blob, blob_node("/core"));
		publish_on(FAKE_POWER9, 1, ALL);
		assert_units("mcs01 nx");
		assert_dropped("thread@18", "needs-core", "core");
		assert_dropped("trace@0", "needs-core", "core");
	}
}

TEST(a_nest_unit_that_misses_the_control_block_or_leaves_homer_is_dropped)
{
	static const struct {
		uint32_t offset, cb_offset, size;
		const char *fault;
	} places[] = {
		{ 0x320000, 0x3fc00, 0x30000, "cb_offset" },
		{ 0x180000, 0x3fc08, 0x40000, "cb_offset" },
		{ 0xfff00000, 0x2bfc00, 0x40000, "cb_offset" }, /* wraps */
		{ 0x180000, 0x3fc00, 0x280001, "leaves HOMER" },
		{ 0x180000, 0x3fc00, 0xfff00000, "leaves HOMER" },
		{ 0x180000, 0x3fc00, 0x280000, NULL },
		{ 0x190000, 0x2fc00, 0x30000, NULL },
	};

	for_each_item(place, places) {
		build_sample();
		set_cell("/nx", "offset", place->offset);
		set_cell("/nx", "cb_offset", place->cb_offset);
		set_cell("/nx", "size", place->size);
		publish_on(FAKE_POWER9, 1, ALL);
		assert_units(place->fault ? "mcs01 core thread trace" : SAMPLE_UNITS);
		if (place->fault)
			assert_dropped("nx@3f8", "faulty", place->fault);
	}
}

TEST(every_published_unit_has_the_compatible_that_linux_probes)
{
	static const char list[] = "acme,counters\0ibm,imc-counters";

	build_sample();
	set_text("/thread", "compatible", "ibm,imc-counters-thread");
	set_bytes("/core", "compatible", list, sizeof(list));
	publish_on(FAKE_POWER9, 1, ALL);
	assert_true(unit("thread") < 0);
	assert_string_equal(property(unit("core"), "compatible", NULL), "ibm,imc-counters");
}

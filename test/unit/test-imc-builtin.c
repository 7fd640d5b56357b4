// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The built-in catalogs, parsed, pruned and published, as Linux reads them. */
#include <stdio.h>

#include "byte-order.h"
#include "imc-catalog.h"
#include "imc-generation.h"
#include "imc-rig.h"

#define CHIP_0_HOMER  (FAKE_RAM_SIZE - HOMER_SIZE)
#define CHIP_8_HOMER  (CHIP * FAKE_RAM_STRIDE + CHIP_0_HOMER)
#define FIRST_PHANDLE 0x500

static uint64_t tree[0x4000];
static int counters;

/* The machine has chips 0 and 8; @live has a bit for each with microcode. */
static void publish(uint32_t pvr, unsigned int live)
{
	static struct imc_catalog catalog;
	const void *blob = imc_generation_find(pvr)->builtin_catalog;
	struct tree_writer out;

	fake_machine_build(
		&(struct fake_machine){ .pvr = pvr, .chips = 1 << CHIP });
	for_each_chip(chip) {
		fake_nest_set(chip->id, FAKE_NEST_STATUS, live >> chip->id & 1);
		fake_nest_set(chip->id, FAKE_NEST_VECTOR, UINT64_MAX);
	}
	assert_true(imc_init(pvr));
	assert_true(imc_catalog_parse(&catalog, blob, fdt_totalsize(blob),
				      &unit_why));
	imc_catalog_prune(&catalog, pvr);

	tree_start(&out, tree, sizeof(tree));
	tree_begin_root(&out);
	imc_publish_exports(&out);
	imc_catalog_publish(&catalog, &out, FIRST_PHANDLE);
	assert_true(tree_finish(&out, &unit_why));
	assert_true(tree_check(tree, sizeof(tree), &unit_why));
	counters = fdt_path_offset(tree, "/imc-counters");
	assert_true(tree_is_compatible(tree, counters,
				       "ibm,opal-in-memory-counters"));
}

static const char *property(int node, const char *name, int *size)
{
	const char *value = fdt_getprop(tree, node, name, size);

	assert_non_null(value);
	return value;
}

static uint32_t cell(int node, const char *name)
{
	return load_be(property(node, name, NULL), sizeof(be32));
}

static int unit(const char *name)
{
	return fdt_subnode_offset(tree, counters, name);
}

/* Where Linux will look for the event, or 0 if it is not there. */
static uint32_t offset_of(const char *unit_name, const char *event_name)
{
	int node = unit(unit_name), event;
	int list = fdt_node_offset_by_phandle(tree, cell(node, "events"));
	char name[128];

	assert_true(list >= 0 && cell(node, "events") >= FIRST_PHANDLE);
	fdt_for_each_subnode(event, tree, list) {
		snprintf(name, sizeof(name), "%s%s",
			 property(node, "events-prefix", NULL),
			 property(event, "event-name", NULL));
		if (!strcmp(name, event_name))
			return cell(node, "reg") + cell(event, "reg");
	}
	return 0;
}

static void assert_units(const char *expected)
{
	char names[256] = "";
	int node, used = 0;

	fdt_for_each_subnode(node, tree, counters) {
		const char *name = fdt_get_name(tree, node, NULL);

		if (tree_is_compatible(tree, node, "ibm,imc-counters"))
			used += snprintf(names + used, sizeof(names) - used,
					 " %.*s", (int)strcspn(name, "@"),
					 name);
	}
	assert_string_equal(names + 1, expected);
}

struct event {
	const char *unit;
	const char *name;
	uint32_t offset;
};

TEST(power9_events_have_the_hardwares_names_and_offsets)
{
	static const struct event events[] = {
		{ "core", "CPM_INST", 0x20 },
		{ "core", "CPM_NON_IDLE_INST", 0x28 },
		{ "core", "CPM_NON_IDLE_PCYC", 0x30 },
		{ "core", "CPM_CCYC", 0x98 },
		{ "core", "CPM_32MHZ_CYC", 0xa0 },
		{ "core", "CPM_MSR_PRIV_INST", 0x618 },
		{ "core", "CPM_MSR_PRIV_PCYC", 0x620 },
		{ "core", "CPM_MSR_PROB_INST", 0x658 },
		{ "core", "CPM_MSR_PROB_PCYC", 0x660 },
		{ "core", "CPM_MSR_HV_INST", 0x698 },
		{ "core", "CPM_MSR_HV_PCYC", 0x6a0 },
		{ "core", "CPM_MSR_AJUNCT_INST", 0x6d8 },
		{ "core", "CPM_MSR_ADJUNCT_PCYC", 0x6e0 },
		{ "core", "CPM_CS_PCYC", 0x818 },
		{ "core", "CPM_CS_INST", 0x820 },
		{ "core", "CPM_CS_PCYC_USER", 0x1018 },
		{ "core", "CPM_CS_INST_USER", 0x1020 },
		{ "core", "CPM_CS_PCYC_KERNEL", 0x1818 },
		{ "core", "CPM_CS_INST_KERNEL", 0x1820 },
		{ "thread", "CPM_NON_IDLE_INST", 0x28 },
		{ "thread", "CPM_CS_PCYC_USER", 0x1018 },
		{ "thread", "CPM_CS_INST_USER", 0x1020 },
		{ "trace", "trace_cycles", 0x10200000 },
		{ "mcs01", "PM_MCS01_128B_RD_DISP_PORT01", 0xd0 },
		{ "mcs01", "PM_MCS01_128B_WR_DISP_PORT01", 0xd8 },
		{ "mcs01", "PM_MCS01_128B_RD_DISP_PORT23", 0xf0 },
		{ "mcs01", "PM_MCS01_128B_WR_DISP_PORT23", 0xf8 },
		{ "mcs23", "PM_MCS23_128B_RD_DISP_PORT01", 0x50 },
		{ "mcs23", "PM_MCS23_128B_WR_DISP_PORT23", 0x78 },
	};

	publish(FAKE_POWER9, 1);
	for_each_item(event, events)
		assert_int_equal(offset_of(event->unit, event->name),
				 event->offset);
	assert_string_equal(property(unit("core"), "scale", NULL), "512");
	assert_string_equal(property(unit("mcs01"), "scale", NULL), "256");
}

TEST(power10_events_have_the_hardwares_names_and_offsets)
{
	static const struct event events[] = {
		{ "core", "CPM_NON_IDLE_INST", 0x28 },
		{ "core", "CPM_NON_IDLE_PCYC", 0x30 },
		{ "core", "CPM_NEST_REF_CLK", 0x118 },
		{ "core", "CPM_PROB_PCYC", 0x2a0 },
		{ "core", "CPM_PROB_INST", 0x2e0 },
		{ "core", "CPM_PRIV_PCYC", 0x320 },
		{ "core", "CPM_PRIV_INST", 0x360 },
		{ "core", "CPM_HV_PCYC", 0x3a0 },
		{ "core", "CPM_HV_INST", 0x3e0 },
		{ "core", "CPM_ADJUNCT_PCYC", 0x420 },
		{ "core", "CPM_ADJUNCT_INST", 0x460 },
		{ "thread", "CPM_NON_IDLE_INST", 0x28 },
		{ "trace", "trace_cycles", 0x10200000 },
		{ "mcs01", "PM_MCS_128B_RD_DATA_BLOCKS_MC0_CHAN01", 0x10 },
		{ "mcs01", "PM_MCS_64B_WR_DATA_BLOCKS_MC0_CHAN01", 0x18 },
		{ "mcs01", "PM_MCS_128B_RD_DATA_BLOCKS_MC1_CHAN01", 0x30 },
		{ "mcs01", "PM_MCS_64B_WR_DATA_BLOCKS_MC1_CHAN01", 0x38 },
		{ "mcs23", "PM_MCS_128B_RD_DATA_BLOCKS_MC2_CHAN01", 0x90 },
		{ "mcs23", "PM_MCS_64B_WR_DATA_BLOCKS_MC2_CHAN01", 0x98 },
		{ "mcs23", "PM_MCS_128B_RD_DATA_BLOCKS_MC3_CHAN01", 0xb0 },
		{ "mcs23", "PM_MCS_64B_WR_DATA_BLOCKS_MC3_CHAN01", 0xd0 },
	};

	publish(FAKE_POWER10, 1);
	for_each_item(event, events)
		assert_int_equal(offset_of(event->unit, event->name),
				 event->offset);
	assert_string_equal(property(unit("core"), "scale", NULL), "1");
	assert_string_equal(property(unit("mcs01"), "scale", NULL), "4096");
}

TEST(units_have_the_types_and_sizes_that_linux_expects)
{
	static const struct {
		const char *name;
		uint32_t type, size;
	} units[] = {
		{ "core", 4, 0x2000 },
		{ "thread", 1, 0x2000 },
		{ "trace", 2, 0x40000 },
		{ "mcs01", 0x10, 0x40000 },
	};

	for_each_item(machine, machines) {
		publish(machine->pvr, 1);
		assert_units("mcs01 mcs23 core thread trace");
		for_each_item(expected, units) {
			assert_int_equal(cell(unit(expected->name), "type"),
					 expected->type);
			assert_int_equal(cell(unit(expected->name), "size"),
					 expected->size);
		}
	}
}

TEST(without_microcode_there_is_core_thread_and_trace_where_the_chip_has_it)
{
	static const uint32_t with[] = { 0x004e1202, 0x004e1203, 0x004e0202,
					 0x00800100, 0x00801200 };
	static const uint32_t without[] = { 0x004e1200, 0x004e1201, 0x004e0100,
					    0x004e1102, 0x004e2202 };

	for_each_item(pvr, with) {
		publish(*pvr, 0);
		assert_units("core thread trace");
	}
	for_each_item(pvr, without) {
		publish(*pvr, 0);
		assert_units("core thread");
	}
}

static void assert_words(int node, const char *name, int width,
			 const uint64_t *words, int count)
{
	int size;
	const char *value = property(node, name, &size);

	assert_int_equal(size, width * count);
	for (int i = 0; i < count; i++, value += width)
		assert_int_equal(load_be(value, width), words[i]);
}

TEST(nest_units_list_the_live_chips_with_their_homers)
{
	static const uint64_t ids[] = { 0, CHIP },
			      homers[] = { CHIP_0_HOMER, CHIP_8_HOMER };

	publish(FAKE_POWER9, 1 | 1 << CHIP);
	assert_words(unit("mcs23"), "chip-id", 4, ids, 2);
	assert_words(unit("mcs23"), "base-addr", 8, homers, 2);
	assert_int_equal(cell(unit("mcs23"), "offset"), 0x180000);
	assert_int_equal(cell(unit("mcs23"), "cb_offset"), 0x3fc00);

	publish(FAKE_POWER9, 1 << CHIP);
	assert_words(unit("mcs23"), "chip-id", 4, ids + 1, 1);
	assert_words(unit("mcs23"), "base-addr", 8, homers + 1, 1);
}

TEST(the_nest_area_is_exported_even_with_dead_microcode)
{
	static const uint64_t area[] = { CHIP_8_HOMER + 0x180000, 0x40000 };

	publish(FAKE_POWER10, 0);
	assert_words(0, "imc_nest_chip_8", 8, area, 2);
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The built-in catalogs, parsed, pruned and published, as Linux reads them. */
#include "catalog-rig.h"
#include "fake-processor.h"
#include "hw/imc/generation.h"

static void publish_builtin(uint32_t pvr, unsigned int live)
{
	const void *builtin = timc_generation_find(pvr)->builtin_catalog;

	memcpy(blob, builtin, fdt_totalsize(builtin));
	publish_on(pvr, live, UINT64_MAX);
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
		{ "core", "CPM_CS_FLOP", 0x958 },
		{ "core", "CPM_CS_FLOP_USER", 0x1158 },
		{ "core", "CPM_CS_FLOP_KERNEL", 0x1958 },
		{ "core", "CPM_CS_FROM_MEM_LOCAL", 0xfe0 },
		{ "core", "CPM_CS_FROM_MEM_LOCAL_USER", 0x17e0 },
		{ "core", "CPM_CS_FROM_MEM_LOCAL_KERNEL", 0x1fa0 },
		{ "core", "CPM_CS_FROM_MEM_NON_LOCAL", 0xfd8 },
		{ "core", "CPM_CS_FROM_MEM_NON_LOCAL_USER", 0x17d8 },
		{ "core", "CPM_CS_FROM_MEM_NON_LOCAL_KERNEL", 0x1fd8 },
		{ "thread", "CPM_CS_FLOP_USER", 0x1158 },
		{ "thread", "CPM_CS_FROM_MEM_LOCAL_USER", 0x17e0 },
		{ "thread", "CPM_CS_FROM_MEM_NON_LOCAL_USER", 0x17d8 },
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

	publish_builtin(FAKE_POWER9, 1);
	for_each_item(event, events)
		assert_int_equal(offset_of(event->unit, event->name), event->offset);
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
		{ "core", "CPM_DATA_FROM_MEMORY", 0x2d8 },
		{ "core", "CPM_DATA_FROM_LMEM", 0x398 },
		{ "core", "CPM_DATA_FROM_RMEM", 0x3d8 },
		{ "core", "CPM_DATA_FROM_DMEM", 0x418 },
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
		{ "pau", "PM_PAU_CYC", 0x40 },
	};

	publish_builtin(FAKE_POWER10, 1);
	for_each_item(event, events)
		assert_int_equal(offset_of(event->unit, event->name), event->offset);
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
		publish_builtin(machine->pvr, 1);
		assert_units(
			processor_version() >> 16 == FAKE_POWER9 >> 16
				? "mcs01 mcs23 mba0 mba1 mba2 mba3 mba4 mba5 mba6 mba7 powerbus0 core thread trace"
				: "mcs01 mcs23 pau core thread trace");
		for_each_item(expected, units) {
			assert_int_equal(cell(unit(expected->name), "type"), expected->type);
			assert_int_equal(cell(unit(expected->name), "size"), expected->size);
		}
	}
}

TEST(without_microcode_there_is_core_thread_and_trace_where_the_chip_has_it)
{
	static const uint32_t with[] = { 0x004e1202, 0x004e1203, 0x004e0202, 0x00800100,
					 0x00801200, 0x00821200, 0x00820200 };
	static const uint32_t without[] = { 0x004e1200, 0x004e1201, 0x004e0100, 0x004e1102,
					    0x004e2202 };

	for_each_item(pvr, with) {
		publish_builtin(*pvr, 0);
		assert_units("core thread trace");
	}
	for_each_item(pvr, without) {
		publish_builtin(*pvr, 0);
		assert_units("core thread");
	}
}

TEST(nest_units_list_the_live_chips_with_their_homers)
{
	static const uint64_t ids[] = { 0, CHIP }, homers[] = { CHIP_0_HOMER, CHIP_8_HOMER };

	publish_builtin(FAKE_POWER9, 1 | 1 << CHIP);
	assert_words(unit("mcs23"), "chip-id", 4, ids, 2);
	assert_words(unit("mcs23"), "base-addr", 8, homers, 2);
	assert_int_equal(cell(unit("mcs23"), "offset"), 0x180000);
	assert_int_equal(cell(unit("mcs23"), "cb_offset"), 0x3fc00);

	publish_builtin(FAKE_POWER9, 1 << CHIP);
	assert_words(unit("mcs23"), "chip-id", 4, ids + 1, 1);
	assert_words(unit("mcs23"), "base-addr", 8, homers + 1, 1);
}

TEST(the_nest_area_is_exported_even_with_dead_microcode)
{
	static const uint64_t area[] = { CHIP_8_HOMER + 0x180000, 0x40000 };

	publish_builtin(FAKE_POWER10, 0);
	assert_words(0, "imc_nest_chip_8", 8, area, 2);
}

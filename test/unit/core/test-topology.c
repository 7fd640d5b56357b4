// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Learning chips, threads and RAM from the boot tree. */
#include "fake-machine.h"
#include "fake-xscom.h"
#include "lib/byte-order.h"
#include "lib/tree.h"
#include "loader-memory.h"
#include "memory-map.h"
#include "topology.h"
#include "unit.h"

static uint64_t tree[0x4000];
static struct tree_writer out;

static void add_core(uint32_t first_pir, unsigned int threads)
{
	be32 pirs[16];

	for (unsigned int i = 0; i < threads; i++)
		pirs[i] = to_be32(first_pir + i);
	tree_begin_nodef(&out, "core@%x", first_pir);
	tree_put_string(&out, "device_type", "cpu");
	tree_put(&out, "ibm,ppc-interrupt-server#s", pirs, threads * sizeof(be32));
	tree_end_node(&out);
}

/* Writes two chips, the second with RAM, and opens /cpus. */
static void begin(uint32_t first_chip, uint32_t second_chip)
{
	const uint32_t ids[] = { first_chip, second_chip };

	tree_start(&out, tree, sizeof(tree));
	tree_begin_root(&out);
	tree_put_cell_counts(&out, 2, 2);
	for_each_item(id, ids) {
		tree_begin_nodef(&out, "xscom@%x", *id);
		tree_put_string(&out, "compatible", "ibm,xscom");
		tree_put_range(&out, "reg", FAKE_XSCOM_BASE(*id), 0x400000000);
		tree_put_u32(&out, "ibm,chip-id", *id);
		tree_end_node(&out);
	}
	tree_begin_node(&out, "memory@100000000");
	tree_put_string(&out, "device_type", "memory");
	tree_put_range(&out, "reg", 0x100000000, 0x40000000);
	tree_put_u32(&out, "ibm,chip-id", second_chip);
	tree_end_node(&out);
	tree_begin_node(&out, "cpus");
}

static bool read_again(void)
{
	return topology_read(tree, FAKE_POWER10, &unit_why) && memory_read(tree, &unit_why);
}

static bool finish(void)
{
	tree_end_node(&out);
	assert_true(tree_finish(&out, &unit_why));
	return read_again();
}

static bool read_with(uint32_t chip, uint32_t pir, unsigned int threads)
{
	begin(0, chip);
	add_core(0, 4);
	add_core(pir, threads);
	return finish();
}

TEST(exactly_the_listed_chips_and_threads_are_found)
{
	assert_true(read_with(1, 0x100, 1));
	assert_true(read_with(15, 0xf78, 8));
	for (uint64_t id = 0; id <= CHIP_LIMIT; id++)
		assert_int_equal(!!chip_find(id), id == 0 || id == 15);
	for (uint64_t pir = 0; pir <= PIR_LIMIT; pir++)
		assert_int_equal(!!cpu_find(pir), pir < 4 || pir - 0xf78 < 8);
	assert_null(chip_find(1ul << 32));
	assert_null(cpu_find(1ul << 32));

	assert_int_equal(chip_find(15)->xscom_base, FAKE_XSCOM_BASE(15));
	assert_string_equal(chip_find(15)->generation->name, "POWER10");
	assert_ptr_equal(cpu_find(0xf7f)->chip, chip_find(15));
	assert_int_equal(cpu_find(0xf7f)->core_threads, 8);
}

TEST(exactly_the_listed_ram_is_found)
{
	assert_true(read_with(1, 0x100, 1));
	assert_true(memory_is_os_ram(0x100000000, 0x40000000));
	assert_false(memory_is_os_ram(0xffffffff, 1));
	assert_false(memory_is_os_ram(0x140000000, 1));
}

TEST(impossible_chips_and_threads_are_refused)
{
	assert_refused(read_with(16, 4, 4), "chip id 16");
	assert_refused(read_with(0, 4, 4), "chip 0 is listed twice");
	assert_refused(read_with(1, 3, 1), "PIR 0x3 is listed twice");
	assert_refused(read_with(1, 0x200, 1), "chip that is not listed");
	assert_refused(read_with(1, UINT32_MAX, 1), "chip that is not listed");
	assert_refused(read_with(1, 8, 0), "1 to 8 threads");
	assert_refused(read_with(1, 8, 9), "1 to 8 threads");
	begin(0, 1);
	assert_refused(finish(), "no core");
}

TEST(a_missing_or_short_property_is_refused_by_its_node)
{
	static const struct {
		const char *path, *property, *words;
	} cases[] = {
		{ "/", "#size-cells", "the root" },
		{ "/xscom@1", "reg", "xscom@1" },
		{ "/xscom@1", "ibm,chip-id", "xscom@1" },
		{ "/memory", "reg", "memory@100000000" },
		{ "/cpus/core@100", "ibm,ppc-interrupt-server#s", "core@100" },
	};

	for_each_item(c, cases) {
		int node;

		assert_true(read_with(1, 0x100, 1));
		assert_int_equal(fdt_open_into(tree, tree, sizeof(tree)), 0);
		node = fdt_path_offset(tree, c->path);
		assert_int_equal(fdt_setprop(tree, node, c->property, "ab", 3), 0);
		assert_refused(read_again(), c->words);
		assert_int_equal(fdt_delprop(tree, node, c->property), 0);
		assert_refused(read_again(), c->words);
	}
}

/* Reads a tree with 64 KiB of RAM and one child of /reserved-memory. */
static bool read_region(uint32_t address_cells, uint32_t size_cells, const char *status,
			const uint32_t *reg, size_t size)
{
	be32 cells[8];

	for (size_t i = 0; i < size / sizeof(*reg); i++)
		cells[i] = to_be32(reg[i]);
	tree_start(&out, tree, sizeof(tree));
	tree_reserve(&out, 0x8000, 0x10);
	tree_begin_root(&out);
	tree_put_cell_counts(&out, 2, 2);
	tree_put_range(&out, "reserved-ranges", 0x9000, 0x10);
	tree_begin_node(&out, "reserved-memory");
	tree_put_cell_counts(&out, address_cells, size_cells);
	tree_begin_node(&out, "region");
	tree_put_string(&out, "status", status);
	tree_put(&out, "reg", cells, size);
	tree_end_node(&out);
	tree_end_node(&out);
	assert_true(tree_finish(&out, &unit_why));

	memory_reset();
	assert_true(memory_add_ram(0, 0x10000, 0, &unit_why));
	return memory_read_reservations(tree, &unit_why);
}

#define read_reg(address_cells, size_cells, status, ...)                            \
	read_region(address_cells, size_cells, status, (uint32_t[]){ __VA_ARGS__ }, \
		    sizeof((uint32_t[]){ __VA_ARGS__ }))

static bool is_16_byte_hole(uint64_t start)
{
	return memory_is_os_ram(start - 1, 1) && !memory_is_os_ram(start, 1) &&
	       !memory_is_os_ram(start + 15, 1) && memory_is_os_ram(start + 16, 1);
}

TEST(all_three_ways_to_reserve_memory_are_read)
{
	assert_true(read_reg(2, 2, NULL, 0, 0x100, 0, 0x10));
	assert_true(is_16_byte_hole(0x100));
	assert_true(is_16_byte_hole(0x8000));
	assert_true(is_16_byte_hole(0x9000));
}

TEST(a_reserved_region_is_read_with_its_parents_cell_counts)
{
	assert_true(read_reg(1, 1, "okay", 0x100, 0x10, 0x200, 0x10));
	assert_true(is_16_byte_hole(0x100) && is_16_byte_hole(0x200));
	assert_true(read_reg(2, 1, "ok", 0, 0x100, 0x10, 1, 0x200, 0x10));
	assert_true(is_16_byte_hole(0x100) && memory_is_os_ram(0x200, 0x10));
	assert_true(read_reg(3, 4, NULL, 0, 0, 0x100, 0, 0, 0, 0x10));
	assert_true(is_16_byte_hole(0x100));
}

TEST(a_disabled_region_reserves_nothing)
{
	assert_true(read_reg(1, 1, "disabled", 0x100, 0x10));
	assert_true(memory_is_os_ram(0, 0x8000));
}

TEST(a_reserved_region_that_cannot_be_read_is_refused_by_its_node)
{
	assert_refused(read_reg(2, 2, NULL, 0, 0x100, 0), "region lacks");
	assert_refused(read_reg(3, 1, NULL, 1, 0, 0, 0x10), "region lacks");
	assert_refused(read_reg(1, 0, NULL, 0x100), "region lacks");
	assert_refused(read_reg(0, 1, NULL, 0x10), "region lacks");
	assert_refused(read_reg(5, 1, NULL, 0, 0, 0, 0, 1, 1), "region lacks");
}

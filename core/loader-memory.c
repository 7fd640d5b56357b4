// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The machine's RAM and its reserved ranges, as the loader's device tree lists them. */
#include "loader-memory.h"

#include "lib/byte-order.h"
#include "lib/tree.h"
#include "log.h"
#include "memory-map.h"

#define RANGE_SIZE (2 * sizeof(be64))

static bool read_ram(const void *tree, int node, struct reason *why)
{
	int size;
	const char *reg = fdt_getprop(tree, node, "reg", &size);
	uint32_t chip_id;

	if (!reg || size % RANGE_SIZE)
		return refuse(why, "%s lacks a valid reg", fdt_get_name(tree, node, NULL));
	if (!tree_get_u32(tree, node, "ibm,chip-id", &chip_id))
		chip_id = 0;

	for (const char *end = reg + size; reg < end; reg += RANGE_SIZE)
		if (!memory_add_ram(load_be(reg, sizeof(be64)),
				    load_be(reg + sizeof(be64), sizeof(be64)), chip_id, why))
			return false;
	return true;
}

bool memory_read(const void *tree, struct reason *why)
{
	int node;

	memory_reset();
	fdt_for_each_subnode(node, tree, 0)
		if (tree_has_device_type(tree, node, "memory") && !read_ram(tree, node, why))
			return false;
	return true;
}

/* Reads a property that lists addresses and sizes. A missing property is not an error. */
static bool read_reserved_ranges(const void *tree, int node, const char *name,
				 struct tree_cells cells, struct reason *why)
{
	struct tree_numbers numbers = tree_get_numbers(tree, node, name);
	uint64_t start, size;

	while (numbers.left) {
		if (!tree_take_number(&numbers, cells.address, &start) ||
		    !tree_take_number(&numbers, cells.size, &size))
			return refuse(why, "%s lacks a valid %s",
				      node ? fdt_get_name(tree, node, NULL) : "the root", name);
		if (!memory_add_loader_reservation(start, size, why))
			return false;
	}
	return true;
}

static bool is_enabled(const void *tree, int node)
{
	int size;
	const char *status = fdt_getprop(tree, node, "status", &size);

	return !status || tree_list_contains(status, size, "okay") ||
	       tree_list_contains(status, size, "ok");
}

/* A child without a reg reserves nothing yet: it asks the OS to choose the address. */
static bool read_reserved_memory(const void *tree, int parent, struct reason *why)
{
	struct tree_cells cells = tree_get_cell_counts(tree, parent);
	int node;

	fdt_for_each_subnode(node, tree, parent)
		if (is_enabled(tree, node) && !read_reserved_ranges(tree, node, "reg", cells, why))
			return false;
	return true;
}

bool memory_read_reservations(const void *tree, struct reason *why)
{
	int node, count = fdt_num_mem_rsv(tree);
	uint64_t start, size;

	for (int i = 0; i < count && !fdt_get_mem_rsv(tree, i, &start, &size); i++)
		if (!memory_add_loader_reservation(start, size, why))
			return false;
	fdt_for_each_subnode(node, tree, 0)
		if (tree_is_named(tree, node, "reserved-memory") &&
		    !read_reserved_memory(tree, node, why))
			return false;
	return read_reserved_ranges(tree, 0, "reserved-ranges", tree_get_cell_counts(tree, 0), why);
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Lists the memory that the OS must leave alone. A tree has three ways to list it, and payloads
 * differ in which they read, so we write all three.
 */
#include "os-tree.h"

#include <stdio.h>

#include "lib/byte-order.h"
#include "memory-map.h"

#define NAME_FORMAT "%s@%lx"

/* The first way is in the tree's header. */
void os_tree_write_reserve_map(struct tree_writer *out)
{
	const struct reservation *kept;

	for (unsigned int i = 0; (kept = memory_reservation(i)); i++)
		tree_reserve(out, kept->start, kept->size);
}

/* Returns the size of the name, with its terminator. */
static size_t format_name(char name[static TREE_NAME_LIMIT + 1], const struct reservation *kept)
{
	snprintf(name, TREE_NAME_LIMIT + 1, NAME_FORMAT, kept->name, kept->start);
	return strlen(name) + 1;
}

/* The second is a pair of the root's properties. kexec avoids these ranges. */
void os_tree_put_reserved_ranges(struct tree_writer *out)
{
	const struct reservation *kept;
	char name[TREE_NAME_LIMIT + 1], *at;
	size_t count, names_size = 0;

	for (count = 0; (kept = memory_reservation(count)); count++)
		names_size += format_name(name, kept);

	at = tree_put_blank(out, "reserved-names", names_size);
	for (unsigned int i = 0; at && (kept = memory_reservation(i)); i++) {
		size_t size = format_name(name, kept);

		memcpy(at, name, size);
		at += size;
	}

	at = tree_put_blank(out, "reserved-ranges", count * 2 * sizeof(be64));
	for (unsigned int i = 0; at && (kept = memory_reservation(i)); i++) {
		store_be(at, sizeof(be64), kept->start);
		store_be(at + sizeof(be64), sizeof(be64), kept->size);
		at += 2 * sizeof(be64);
	}
}

/*
 * Copies a property, and widens each of its numbers to two cells. In the original, they take @even
 * and @odd cells in turn. A property that does not have that form is left out.
 */
static void copy_as_64_bit(struct tree_writer *out, const void *tree, int node, const char *name,
			   int even, int odd)
{
	struct tree_numbers numbers = tree_get_numbers(tree, node, name);
	struct tree_numbers trial = numbers;
	uint64_t value;
	size_t count;
	char *at;

	for (count = 0; trial.left; count++)
		if (!tree_take_number(&trial, count % 2 ? odd : even, &value))
			return;
	if (!count)
		return;

	at = tree_put_blank(out, name, count * sizeof(be64));
	for (size_t i = 0; at && tree_take_number(&numbers, i % 2 ? odd : even, &value); i++)
		store_be(at + i * sizeof(be64), sizeof(be64), value);
}

/* Linux ignores /reserved-memory unless its cell counts are the root's. */
static void copy_region(struct tree_writer *out, const void *tree, int node,
			struct tree_cells cells)
{
	static const char *const resized[] = { "reg", "alloc-ranges", "size", "alignment", NULL };

	tree_begin_node(out, fdt_get_name(tree, node, NULL));
	tree_copy_properties(out, tree, node, resized);
	copy_as_64_bit(out, tree, node, "reg", cells.address, cells.size);
	copy_as_64_bit(out, tree, node, "alloc-ranges", cells.address, cells.size);
	copy_as_64_bit(out, tree, node, "size", cells.size, cells.size);
	copy_as_64_bit(out, tree, node, "alignment", cells.size, cells.size);
	os_tree_copy_children(out, tree, node);
	tree_end_node(out);
}

static void copy_regions(struct tree_writer *out, const void *tree, int parent)
{
	struct tree_cells cells = tree_get_cell_counts(tree, parent);
	int node;

	fdt_for_each_subnode(node, tree, parent)
		if (!os_tree_is_withheld(tree, node))
			copy_region(out, tree, node, cells);
}

/* The third is a node for each range. The loader's nodes are passed on. */
void os_tree_write_reserved_memory(struct tree_writer *out, const void *tree, int first)
{
	const struct reservation *kept;

	tree_begin_node(out, "reserved-memory");
	tree_put_cell_counts(out, 2, 2);
	tree_put(out, "ranges", "", 0);
	for (unsigned int i = 0; (kept = memory_reservation(i)); i++) {
		if (kept->by_loader)
			continue;
		tree_begin_nodef(out, NAME_FORMAT, kept->name, kept->start);
		tree_put_range(out, "reg", kept->start, kept->size);
		tree_end_node(out);
	}
	for (int node = first; node >= 0; node = fdt_next_subnode(tree, node))
		if (tree_is_named(tree, node, "reserved-memory"))
			copy_regions(out, tree, node);
	tree_end_node(out);
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Writes a device tree from front to back, with one error check at the end. */
#include "lib/tree.h"

#include <stdarg.h>
#include <stdio.h>

#include "lib/byte-order.h"

#define FIRST_ROOM 256

static void note(struct tree_writer *out, int error)
{
	if (!out->error)
		out->error = error;
}

/* We start small and then grow, since libfdt spends time clearing the room it starts with. */
void tree_start(struct tree_writer *out, void *buffer, size_t size)
{
	int room = size < FIRST_ROOM ? (int)size : FIRST_ROOM;

	/* To share property names, libfdt would search all earlier names for each new one. */
	out->tree = buffer;
	out->error = fdt_create_with_flags(buffer, room, FDT_CREATE_FLAG_NO_NAME_DEDUP);
	if (!out->error)
		out->error = fdt_resize(buffer, buffer, (int)size);
}

/* Clears the padding after a name or value of @size bytes. libfdt leaves old data there. */
static void clear_padding(struct tree_writer *out, size_t size)
{
	char *end;

	if (out->error)
		return;
	end = (char *)out->tree + fdt_off_dt_struct(out->tree) + fdt_size_dt_struct(out->tree);
	for (; size % FDT_TAGSIZE; size++)
		*--end = 0;
}

void tree_reserve(struct tree_writer *out, uint64_t start, uint64_t size)
{
	note(out, fdt_add_reservemap_entry(out->tree, start, size));
}

void tree_begin_root(struct tree_writer *out)
{
	note(out, fdt_finish_reservemap(out->tree));
	tree_begin_node(out, "");
}

void tree_begin_node(struct tree_writer *out, const char *name)
{
	note(out, fdt_begin_node(out->tree, name));
	clear_padding(out, strlen(name) + 1);
}

void tree_begin_nodef(struct tree_writer *out, const char *format, ...)
{
	char name[TREE_NAME_LIMIT + 1];
	va_list args;

	va_start(args, format);
	vsnprintf(name, sizeof(name), format, args);
	va_end(args);
	tree_begin_node(out, name);
}

void tree_end_node(struct tree_writer *out)
{
	note(out, fdt_end_node(out->tree));
}

bool tree_finish(struct tree_writer *out, struct reason *why)
{
	tree_end_node(out);
	if (!out->error)
		out->error = fdt_finish(out->tree);
	return !out->error || refuse(why, "cannot write it: %s", fdt_strerror(out->error));
}

void tree_put(struct tree_writer *out, const char *name, const void *value, size_t size)
{
	note(out, fdt_property(out->tree, name, value, (int)size));
	clear_padding(out, size);
}

void *tree_put_blank(struct tree_writer *out, const char *name, size_t size)
{
	void *value = NULL;

	note(out, fdt_property_placeholder(out->tree, name, (int)size, &value));
	clear_padding(out, size);
	return out->error ? NULL : value;
}

void tree_put_u32(struct tree_writer *out, const char *name, uint32_t value)
{
	be32 cell = to_be32(value);

	tree_put(out, name, &cell, sizeof(cell));
}

void tree_put_u64(struct tree_writer *out, const char *name, uint64_t value)
{
	be64 cells = to_be64(value);

	tree_put(out, name, &cells, sizeof(cells));
}

void tree_put_range(struct tree_writer *out, const char *name, uint64_t start, uint64_t size)
{
	be64 cells[] = { to_be64(start), to_be64(size) };

	tree_put(out, name, cells, sizeof(cells));
}

void tree_put_string(struct tree_writer *out, const char *name, const char *value)
{
	if (value)
		tree_put(out, name, value, strlen(value) + 1);
}

void tree_put_cell_counts(struct tree_writer *out, uint32_t address_cells, uint32_t size_cells)
{
	tree_put_u32(out, "#address-cells", address_cells);
	tree_put_u32(out, "#size-cells", size_cells);
}

static bool is_listed(const char *name, const char *const *list)
{
	for (; list && *list; list++)
		if (!strcmp(name, *list))
			return true;
	return false;
}

void tree_copy_properties(struct tree_writer *out, const void *tree, int node,
			  const char *const *except)
{
	struct tree_cursor cursor = tree_cursor_at(tree, node);
	struct tree_property property;

	while (tree_next_property(&cursor, &property))
		if (!is_listed(property.name, except))
			tree_put(out, property.name, property.value, property.size);
}

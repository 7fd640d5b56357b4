// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Reads nodes and properties from a tree that has passed tree_check(). It calls no function of
 * libfdt, since it travels with the IMC component to firmware whose libfdt is too old.
 */
#include "lib/tree.h"

#include "lib/bits.h"
#include "lib/byte-order.h"

#define CELL_COUNT_LIMIT 4

static uint32_t peek_word(const struct tree_cursor *cursor)
{
	return load_be(cursor->next, sizeof(be32));
}

static uint32_t take_word(struct tree_cursor *cursor)
{
	uint32_t word = peek_word(cursor);

	cursor->next += sizeof(be32);
	return word;
}

/* Names and values are padded to whole words. */
static const char *take_bytes(struct tree_cursor *cursor, size_t size)
{
	const char *bytes = cursor->next;

	cursor->next += ALIGN_UP(size, sizeof(be32));
	return bytes;
}

static const char *take_name(struct tree_cursor *cursor)
{
	return take_bytes(cursor, strlen(cursor->next) + 1);
}

static const char *name_of(const void *tree, int node)
{
	return (const char *)tree + fdt_off_dt_struct(tree) + node + FDT_TAGSIZE;
}

struct tree_cursor tree_cursor_at(const void *tree, int node)
{
	struct tree_cursor cursor = {
		.next = name_of(tree, node),
		.names = (const char *)tree + fdt_off_dt_strings(tree),
	};

	take_name(&cursor);
	return cursor;
}

bool tree_next_property(struct tree_cursor *cursor, struct tree_property *property)
{
	while (peek_word(cursor) == FDT_NOP)
		take_word(cursor);
	if (peek_word(cursor) != FDT_PROP)
		return false;

	take_word(cursor);
	property->size = (int)take_word(cursor);
	property->name = cursor->names + take_word(cursor);
	property->value = take_bytes(cursor, property->size);
	return true;
}

const char *tree_next_node(struct tree_cursor *cursor)
{
	struct tree_property unread;

	while (cursor->depth >= 0) {
		if (tree_next_property(cursor, &unread))
			continue;
		if (take_word(cursor) == FDT_BEGIN_NODE) {
			cursor->depth++;
			return take_name(cursor);
		}
		cursor->depth--; /* the tag was FDT_END_NODE */
	}
	return NULL;
}

/* If the property is absent, the result has a NULL value and a size of 0. */
static struct tree_property find_property(const void *tree, int node, const char *name)
{
	struct tree_cursor cursor = tree_cursor_at(tree, node);
	struct tree_property property;

	while (tree_next_property(&cursor, &property))
		if (!strcmp(property.name, name))
			return property;
	return (struct tree_property){ 0 };
}

bool tree_get_u32(const void *tree, int node, const char *name, uint32_t *value)
{
	struct tree_property cell = find_property(tree, node, name);

	if (cell.size != sizeof(be32))
		return false;
	*value = load_be(cell.value, sizeof(be32));
	return true;
}

bool tree_list_contains(const char *list, int size, const char *text)
{
	if (!list || size <= 0 || list[size - 1])
		return false;
	for (const char *item = list; item < list + size; item += strlen(item) + 1)
		if (!strcmp(item, text))
			return true;
	return false;
}

static bool property_lists(const void *tree, int node, const char *name, const char *text)
{
	struct tree_property list = find_property(tree, node, name);

	return tree_list_contains(list.value, list.size, text);
}

bool tree_is_compatible(const void *tree, int node, const char *compatible)
{
	return property_lists(tree, node, "compatible", compatible);
}

bool tree_has_device_type(const void *tree, int node, const char *type)
{
	return property_lists(tree, node, "device_type", type);
}

bool tree_is_named(const void *tree, int node, const char *name)
{
	const char *own = name_of(tree, node);
	size_t length = strlen(name);

	return !strncmp(own, name, length) && (!own[length] || own[length] == '@');
}

static int cell_count(const void *tree, int node, const char *name, int if_absent)
{
	uint32_t count;

	if (!find_property(tree, node, name).value)
		return if_absent;
	return tree_get_u32(tree, node, name, &count) && count <= CELL_COUNT_LIMIT ? (int)count : 0;
}

struct tree_cells tree_get_cell_counts(const void *tree, int node)
{
	return (struct tree_cells){ cell_count(tree, node, "#address-cells", 2),
				    cell_count(tree, node, "#size-cells", 1) };
}

struct tree_numbers tree_get_numbers(const void *tree, int node, const char *name)
{
	struct tree_property property = find_property(tree, node, name);

	return (struct tree_numbers){ property.value, property.size };
}

bool tree_take_number(struct tree_numbers *numbers, int cells, uint64_t *value)
{
	if (cells <= 0 || cells > numbers->left / (int)sizeof(be32))
		return false;
	for (*value = 0; cells--; numbers->next += sizeof(be32)) {
		if (*value >> 32)
			return false;
		*value = *value << 32 | load_be(numbers->next, sizeof(be32));
		numbers->left -= sizeof(be32);
	}
	return true;
}

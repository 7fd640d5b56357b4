// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Reading properties from a checked tree. */
#include "lib/tree.h"

#include "lib/byte-order.h"

bool tree_get_u32(const void *tree, int node, const char *name, uint32_t *value)
{
	int size;
	const void *cell = fdt_getprop(tree, node, name, &size);

	if (!cell || size != sizeof(be32))
		return false;
	*value = load_be(cell, sizeof(be32));
	return true;
}

/* libfdt reads one byte past a list whose last string is not terminated. */
bool tree_list_contains(const char *list, int size, const char *text)
{
	return list && size > 0 && !list[size - 1] && fdt_stringlist_contains(list, size - 1, text);
}

static bool property_lists(const void *tree, int node, const char *name, const char *text)
{
	int size;
	const char *list = fdt_getprop(tree, node, name, &size);

	return tree_list_contains(list, size, text);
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
	const char *own = fdt_get_name(tree, node, NULL);
	size_t length = strlen(name);

	return !strncmp(own, name, length) && (!own[length] || own[length] == '@');
}

struct tree_cells tree_get_cell_counts(const void *tree, int node)
{
	return (struct tree_cells){ fdt_address_cells(tree, node), fdt_size_cells(tree, node) };
}

struct tree_numbers tree_get_numbers(const void *tree, int node, const char *name)
{
	int size;
	const char *value = fdt_getprop(tree, node, name, &size);

	return (struct tree_numbers){ value, value ? size : 0 };
}

bool tree_take_number(struct tree_numbers *numbers, int cells, uint64_t *value)
{
	if (cells <= 0 || cells > numbers->left / (int)sizeof(be32))
		return false;
	for (*value = 0; cells--; numbers->next += sizeof(be32)) {
		if (*value > UINT32_MAX)
			return false;
		*value = *value << 32 | load_be(numbers->next, sizeof(be32));
		numbers->left -= sizeof(be32);
	}
	return true;
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Reading properties from a checked tree. */
#include "tree.h"

#include "byte-order.h"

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
	return list && size > 0 && !list[size - 1] &&
	       fdt_stringlist_contains(list, size - 1, text);
}

static bool property_lists(const void *tree, int node, const char *name,
			   const char *text)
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

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Generates catalog blobs, with the format's numbers stated afresh. */
#include "catalog-builder.h"

#include <stdio.h>
#include <stdlib.h>

static void put_counter(struct tree_writer *out, uint64_t offset)
{
	tree_put_u64(out, "reg", offset << 32 | 8);
}

void catalog_begin(struct tree_writer *out, void *buffer, size_t size)
{
	tree_start(out, buffer, size);
	tree_begin_root(out);
	tree_put_string(out, "compatible", "ibm,opal-in-memory-counters");
	tree_put_cell_counts(out, 1, 1);
	tree_put_u32(out, "version-id", BUILT_CATALOG_VERSION);
}

void catalog_add_list(struct tree_writer *out, const char *node, uint32_t phandle,
		      unsigned int events)
{
	tree_begin_node(out, node);
	tree_put_u32(out, "phandle", phandle);
	for (unsigned int i = 0; i < events; i++) {
		char name[16];

		snprintf(name, sizeof(name), "E%u", i);
		tree_begin_nodef(out, "event@%x", 8 * i);
		tree_put_string(out, "event-name", name);
		put_counter(out, 8ul * i);
		tree_end_node(out);
	}
	tree_end_node(out);
}

static uint32_t type_of(const char *node)
{
	if (!strncmp(node, "core@", 5))
		return 4;
	if (!strncmp(node, "thread@", 7))
		return 1;
	return strncmp(node, "trace@", 6) != 0 ? 0x10 : 2;
}

void catalog_add_unit(struct tree_writer *out, const char *node, uint32_t list_phandle)
{
	const char *at = strchr(node, '@');
	uint32_t type = type_of(node);

	tree_begin_node(out, node);
	tree_put_string(out, "compatible", "ibm,imc-counters");
	tree_put_u32(out, "type", type);
	put_counter(out, at ? strtoul(at + 1, NULL, 16) : 0);
	tree_put_u32(out, "size", type == 4 || type == 1 ? 0x2000 : 0x40000);
	tree_put_u32(out, "events", list_phandle);
	tree_put_string(out, "events-prefix", "PM_");
	if (type == 0x10) {
		tree_put_u32(out, "offset", 0x180000);
		tree_put_u32(out, "cb_offset", 0x3fc00);
	}
	tree_end_node(out);
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Reads a published tree as Linux does, with the numbers stated afresh. */
#include "published.h"

#include <glib.h>

#include "catalog-builder.h"
#include "fake-machine.h"
#include "fuzz.h"
#include "topology.h"

enum {
	THREAD = 1,
	TRACE = 2,
	CORE = 4,
	NEST = 0x10
};

static uint64_t cell(const void *tree, int node, const char *name)
{
	int size;
	const void *value = fdt_getprop(tree, node, name, &size);

	REQUIRE(value && size >= 4);
	return load_be(value, 4);
}

static const char *text(const void *tree, int node, const char *name)
{
	int size;
	const char *value = fdt_getprop(tree, node, name, &size);

	REQUIRE(value && size && !value[size - 1]);
	return value;
}

static GHashTable *new_set(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static bool is_file_name(const char *name)
{
	return *name && *name != '.' && !strchr(name, '/') && strlen(name) < 256;
}

void require_distinct_children(const void *tree, int parent)
{
	g_autoptr(GHashTable) names = new_set();
	int node;

	fdt_for_each_subnode(node, tree, parent)
		REQUIRE(g_hash_table_add(names, g_strdup(fdt_get_name(tree, node, NULL))));
}

static void check_properties(const void *tree, int node)
{
	static const char *const texts[] = { "compatible", "events-prefix", "event-name", "desc",
					     "scale",	   "unit",	    NULL };
	static const char *const numbers[] = { "type",		 "reg",		"size",
					       "events",	 "offset",	"cb_offset",
					       "base-addr",	 "chip-id",	"phandle",
					       "#address-cells", "#size-cells", NULL };
	const char *name;
	int property;

	REQUIRE(is_file_name(fdt_get_name(tree, node, NULL)));
	fdt_for_each_property_offset(property, tree, node) {
		REQUIRE(fdt_getprop_by_offset(tree, property, &name, NULL));
		if (g_strv_contains(texts, name))
			text(tree, node, name);
		else
			REQUIRE(g_strv_contains(numbers, name));
	}
}

static void check_events(const void *tree, int unit)
{
	int event, list = fdt_node_offset_by_phandle(tree, cell(tree, unit, "events"));
	const char *prefix = text(tree, unit, "events-prefix");
	g_autoptr(GHashTable) files = new_set();

	REQUIRE(list >= 0 && fdt_first_subnode(tree, list) >= 0);
	require_distinct_children(tree, list);
	fdt_for_each_subnode(event, tree, list) {
		char *name = g_strconcat(prefix, text(tree, event, "event-name"), NULL);
		uint64_t offset = cell(tree, unit, "reg") + cell(tree, event, "reg");

		REQUIRE(is_file_name(name) && g_hash_table_add(files, name));
		REQUIRE(!g_str_has_suffix(name, ".scale") && !g_str_has_suffix(name, ".unit"));
		REQUIRE(offset % 8 == 0);
		REQUIRE(offset + 8 <= cell(tree, unit, "size") ||
			(cell(tree, unit, "type") == TRACE && !strcmp(name, "trace_cycles")));
		check_properties(tree, event);
		REQUIRE(!fdt_getprop(tree, event, "compatible", NULL));
		REQUIRE(fdt_first_subnode(tree, event) < 0);
	}
}

/* Linux maps each listed HOMER, and writes to the control block in it. */
static void check_nest(const void *tree, int unit)
{
	int ids_size, homers_size;
	const char *ids = fdt_getprop(tree, unit, "chip-id", &ids_size);
	const char *homers = fdt_getprop(tree, unit, "base-addr", &homers_size);
	uint64_t offset = cell(tree, unit, "offset");

	REQUIRE(ids && homers && ids_size && homers_size == 2 * ids_size);
	REQUIRE(offset + cell(tree, unit, "size") <= 0x400000);
	REQUIRE(offset + cell(tree, unit, "cb_offset") == 0x1bfc00);
	for (int at = 0; at < ids_size; at += 4) {
		const struct chip *chip = chip_find(load_be(ids + at, 4));

		REQUIRE(chip && chip->homer && chip->homer == load_be(homers + 2 * at, 8));
	}
}

static void check_unit(const void *tree, int unit, const char *name)
{
	uint64_t type = cell(tree, unit, "type");

	REQUIRE(!strcmp(text(tree, unit, "compatible"), "ibm,imc-counters"));
	REQUIRE(fdt_first_subnode(tree, unit) < 0);
	REQUIRE(type == (!strcmp(name, "core")	   ? CORE
			 : !strcmp(name, "thread") ? THREAD
			 : !strcmp(name, "trace")  ? TRACE
						   : NEST));
	if (type == NEST)
		check_nest(tree, unit);
	else
		REQUIRE(cell(tree, unit, "size") == (type == TRACE ? 0x40000 : 0x2000));
	check_events(tree, unit);
}

unsigned int require_safe_units(const void *tree)
{
	int node, counters = fdt_path_offset(tree, "/imc-counters");
	g_autoptr(GHashTable) pmus = new_set();

	REQUIRE(counters >= 0);
	require_distinct_children(tree, counters);
	fdt_for_each_subnode(node, tree, counters) {
		const char *full_name = fdt_get_name(tree, node, NULL);
		char *name;

		check_properties(tree, node);
		if (!fdt_getprop(tree, node, "compatible", NULL))
			continue;
		name = g_strndup(full_name, strcspn(full_name, "@"));
		REQUIRE(*name && g_hash_table_add(pmus, name));
		check_unit(tree, node, name);
	}
	REQUIRE(g_hash_table_contains(pmus, "core") ||
		!(g_hash_table_contains(pmus, "thread") || g_hash_table_contains(pmus, "trace")));
	return g_hash_table_size(pmus);
}

static unsigned int count_explained(const void *tree)
{
	int node, dropped = fdt_path_offset(tree, "/imc/dropped");
	unsigned int count = 0;

	REQUIRE(dropped >= 0);
	fdt_for_each_subnode(node, tree, dropped) {
		REQUIRE(*text(tree, node, "cause") && *text(tree, node, "reason"));
		count++;
	}
	return count;
}

void require_safe_graft(struct timc_catalog *catalog)
{
	static uint64_t tree[4 * MIB / 8];
	/* libfdt clears all the room it gets, so give little. */
	size_t room = 32 * KIB + 4 * KIB * (catalog->unit_count + catalog->event_count);
	struct tree_writer out;
	struct reason why;

	tree_start(&out, tree, MIN(room, sizeof(tree)));
	tree_begin_root(&out);
	timc_publish_report(catalog, &out);
	timc_publish_counters(catalog, &out, 1);
	REQUIRE(tree_finish(&out, &why));
	REQUIRE(!fdt_check_full(tree, sizeof(tree)));
	REQUIRE(require_safe_units(tree) + count_explained(tree) == catalog->unit_count);
}

const void *sample_catalog(void)
{
	static const char *const units[] = { "mcs01@c8", "nx@3f8", "core@18", "thread@18" };
	static uint64_t blob[KIB];
	struct tree_writer out;
	struct reason why;
	int trace;

	catalog_begin(&out, blob, sizeof(blob));
	catalog_add_list(&out, "events", 1, 2);
	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		catalog_add_unit(&out, units[i], 1);
	catalog_add_unit(&out, "trace@0", 2);
	tree_begin_node(&out, "trace-events");
	tree_put_u32(&out, "linux,phandle", 2);
	tree_begin_node(&out, "event@10200000");
	tree_put_string(&out, "event-name", "cycles");
	tree_put_u32(&out, "reg", 0x10200000);
	tree_put_string(&out, "desc", "Samples");
	tree_put_string(&out, "scale", "4");
	tree_put_string(&out, "unit", "MiB");
	tree_end_node(&out);
	tree_end_node(&out);
	REQUIRE(tree_finish(&out, &why));

	REQUIRE(!fdt_open_into(blob, blob, sizeof(blob)));
	trace = fdt_path_offset(blob, "/trace");
	REQUIRE(!fdt_setprop_string(blob, trace, "events-prefix", "trace_"));
	REQUIRE(!fdt_pack(blob));
	return blob;
}

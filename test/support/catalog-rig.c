// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Takes a catalog to the OS's tree, and reads that tree as Linux would. */
#include "catalog-rig.h"

#include <stdio.h>
#include <stdlib.h>

#include "processor.h"

uint64_t blob[3 * MIB / 8], tree[8 * MIB / 8];

static void make_room(void)
{
	assert_int_equal(fdt_open_into(blob, blob, fdt_totalsize(blob) + 8 * KIB), 0);
}

void finish_blob(struct tree_writer *out)
{
	assert_true(tree_finish(out, &unit_why));
	make_room();
}

void build_sample(void)
{
	struct tree_writer out;

	catalog_begin(&out, blob, 16 * KIB);
	catalog_add_list(&out, "shared-events", 1, 2);
	catalog_add_list(&out, "nx-events", 2, 2);
	catalog_add_unit(&out, "mcs01@c8", 1);
	catalog_add_unit(&out, "nx@3f8", 2);
	catalog_add_unit(&out, "core@18", 1);
	catalog_add_unit(&out, "thread@18", 1);
	catalog_add_unit(&out, "trace@0", 1);
	finish_blob(&out);
}

void build_ibm_catalog(uint32_t pvr)
{
	const char *folder = getenv("IMC_CATALOGS");
	char command[80];
	FILE *dtc;

	if (!folder || !*folder) {
		print_message("# IMC_CATALOGS does not name IBM's catalogs\n");
		skip();
	}
	snprintf(command, sizeof(command), "dtc -q -O dtb -- \"$IMC_CATALOGS\"/81E00612.%X.dts",
		 pvr & 0xffff0f00);
	dtc = popen(command, "r");
	assert_non_null(dtc);
	assert_true(fread(blob, 1, sizeof(blob), dtc));
	assert_int_equal(pclose(dtc), 0);
}

int blob_node(const char *path)
{
	int node = fdt_path_offset(blob, path);

	assert_true(node >= 0);
	return node;
}

void set_bytes(const char *path, const char *name, const void *value, int size)
{
	assert_int_equal(fdt_setprop(blob, blob_node(path), name, value, size), 0);
}

void set_cell(const char *path, const char *name, uint32_t value)
{
	set_bytes(path, name, &(be32){ to_be32(value) }, sizeof(be32));
}

void set_text(const char *path, const char *name, const char *value)
{
	set_bytes(path, name, value, strlen(value) + 1);
}

void build_machine(uint32_t pvr, unsigned int live, uint64_t vector)
{
	fake_machine_build(&(struct fake_machine){ .pvr = pvr, .chips = 1 << CHIP });
	for_each_fake_chip(chip) {
		fake_nest_set(chip->id, FAKE_NEST_STATUS, live >> chip->id & 1);
		fake_nest_set(chip->id, FAKE_NEST_VECTOR, vector);
	}
}

void write_tree(struct timc_catalog *catalog)
{
	struct tree_writer out;

	/* Most catalogs are small, and libfdt clears all the room it gets. */
	tree_start(&out, tree,
		   catalog->event_count + catalog->unit_count > 200 ? sizeof(tree) : 128 * KIB);
	tree_begin_root(&out);
	timc_publish_exports(&out);
	timc_publish_report(catalog, &out);
	timc_publish_counters(catalog, &out, FIRST_PHANDLE);
	assert_true(tree_finish(&out, &unit_why));
	assert_true(tree_check(tree, sizeof(tree), &unit_why));
	assert_string_equal(text_at("/imc-counters", "compatible"), "ibm,opal-in-memory-counters");
}

void publish(void)
{
	static struct timc_catalog catalog;

	assert_true(host_start_imc());
	if (fake_engine_has_ibm_values)
		timc_use_ibm_htm_values();
	if (!timc_catalog_parse(&catalog, blob, fdt_totalsize(blob), &unit_why))
		fail_msg("%s", unit_why.text);
	timc_catalog_prune(&catalog);
	catalog.origin.from_flash = true;
	write_tree(&catalog);
}

void publish_on(uint32_t pvr, unsigned int live, uint64_t vector)
{
	build_machine(pvr, live, vector);
	publish();
}

const char *property(int node, const char *name, int *size)
{
	const char *value = fdt_getprop(tree, node, name, size);

	assert_non_null(value);
	return value;
}

const char *text_at(const char *path, const char *name)
{
	return property(fdt_path_offset(tree, path), name, NULL);
}

uint32_t cell(int node, const char *name)
{
	return load_be(property(node, name, NULL), sizeof(be32));
}

void assert_words(int node, const char *name, int width, const uint64_t *words, int count)
{
	int size;
	const char *value = property(node, name, &size);

	assert_int_equal(size, width * count);
	for (int i = 0; i < count; i++, value += width)
		assert_int_equal(load_be(value, width), words[i]);
}

int unit(const char *name)
{
	return fdt_subnode_offset(tree, fdt_path_offset(tree, "/imc-counters"), name);
}

int events_of(int unit_node)
{
	int list = fdt_node_offset_by_phandle(tree, cell(unit_node, "events"));

	assert_true(list >= 0 && cell(unit_node, "events") >= FIRST_PHANDLE);
	return list;
}

uint32_t offset_of(const char *unit_name, const char *event_name)
{
	int node = unit(unit_name), event;
	char name[256];

	fdt_for_each_subnode(event, tree, events_of(node)) {
		snprintf(name, sizeof(name), "%s%s", property(node, "events-prefix", NULL),
			 property(event, "event-name", NULL));
		if (!strcmp(name, event_name))
			return cell(node, "reg") + cell(event, "reg");
	}
	return 0;
}

/* At any depth, like Linux. */
static int next_unit(int node)
{
	return fdt_node_offset_by_compatible(tree, node, "ibm,imc-counters");
}

unsigned int count_units(void)
{
	unsigned int count = 0;

	for (int node = next_unit(-1); node >= 0; node = next_unit(node))
		count++;
	return count;
}

void assert_units(const char *expected)
{
	char names[2048] = "";
	size_t used = 0;

	for (int node = next_unit(-1); node >= 0; node = next_unit(node)) {
		const char *name = fdt_get_name(tree, node, NULL);

		used += snprintf(names + used, sizeof(names) - used, " %.*s",
				 (int)strcspn(name, "@"), name);
		assert_true(used < sizeof(names));
	}
	assert_string_equal(names + 1, expected);
}

void assert_dropped(const char *node, const char *cause, const char *words)
{
	int entry = fdt_node_offset_by_prop_value(tree, -1, "unit-name", node, strlen(node) + 1);

	assert_int_equal(fdt_parent_offset(tree, entry), fdt_path_offset(tree, "/imc/dropped"));
	assert_string_equal(property(entry, "cause", NULL), cause);
	if (!strstr(property(entry, "reason", NULL), words))
		assert_string_equal(property(entry, "reason", NULL), words);
}

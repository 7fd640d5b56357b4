// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Writes what is left of a catalog into the OS's tree. */
#include "catalog.h"

#include "../machine.h"
#include "imc-nest-area.h"
#include "output.h"

_Static_assert(IMC_LIST_LIMIT <= TIMC_PHANDLES, "each event list takes one");

/* The chips with live microcode, in the form in which every nest unit lists them. */
struct live_chips {
	size_t count;
	be64 homers[TIMC_CHIP_LIMIT];
	be32 ids[TIMC_CHIP_LIMIT];
};

static void find_live_chips(struct live_chips *live)
{
	live->count = 0;
	for_each_nest_chip(chip) {
		if (!chip->live)
			continue;
		live->homers[live->count] = to_be64(chip->homer);
		live->ids[live->count++] = to_be32(chip->id);
	}
}

static void put_counter(void *tree, uint32_t offset)
{
	be32 reg[] = { to_be32(offset), to_be32(IMC_COUNTER_SIZE) };

	timc_host_put_property(tree, "reg", reg, sizeof(reg));
}

static void publish_list(const struct imc_event_list *list, void *tree)
{
	timc_host_begin_node(tree, list->node);
	put_cell_counts(tree, 1);
	timc_host_put_phandle(tree, list->published_as);

	for (unsigned int i = 0; i < list->count; i++) {
		const struct imc_event *event = &list->events[i];

		if (imc_event_is_withheld(list, event))
			continue;
		timc_host_begin_node(tree, event->node);
		put_string(tree, "event-name", event->name);
		put_counter(tree, event->offset);
		put_string(tree, "desc", event->description);
		put_string(tree, "scale", event->scale);
		put_string(tree, "unit", event->unit);
		timc_host_end_node(tree);
	}
	timc_host_end_node(tree);
}

static void publish_unit(const struct imc_unit *unit, const struct live_chips *live, void *tree)
{
	timc_host_begin_node(tree, unit->node);
	put_string(tree, "compatible", IMC_UNIT_COMPATIBLE);
	put_u32(tree, "type", unit->type);
	put_counter(tree, unit->base);
	put_u32(tree, "size", unit->size);
	put_u32(tree, "events", unit->list->published_as);
	put_string(tree, "events-prefix", unit->prefix);
	put_string(tree, "scale", unit->scale);
	put_string(tree, "unit", unit->unit);

	if (unit->type == IMC_UNIT_NEST) {
		put_u32(tree, "offset", unit->homer_offset);
		put_u32(tree, "cb_offset", unit->control_block_offset);
		timc_host_put_property(tree, "base-addr", live->homers, live->count * sizeof(be64));
		timc_host_put_property(tree, "chip-id", live->ids, live->count * sizeof(be32));
	}
	timc_host_end_node(tree);
}

void timc_publish_counters(struct timc_catalog *catalog, void *tree, uint32_t first_phandle)
{
	uint32_t next_phandle = first_phandle;
	static struct live_chips live; /* too large for a stack frame of skiboot's */

	find_live_chips(&live);
	timc_host_begin_node(tree, "imc-counters");
	put_string(tree, "compatible", IMC_CATALOG_COMPATIBLE);
	put_cell_counts(tree, 1);
	put_u32(tree, "version-id", catalog->version);

	for (unsigned int i = 0; i < catalog->unit_count; i++) {
		const struct imc_unit *unit = &catalog->units[i];

		if (unit->verdict != IMC_KEPT)
			continue;
		if (!unit->list->published_as) {
			unit->list->published_as = next_phandle++;
			publish_list(unit->list, tree);
		}
		publish_unit(unit, &live, tree);
	}
	timc_host_end_node(tree);
}

static void export(void *tree, const char *name, uint64_t address, uint64_t size)
{
	be64 range[] = { to_be64(address), to_be64(size) };

	timc_host_put_property(tree, name, range, sizeof(range));
}

void timc_publish_exports(void *tree)
{
	export(tree, "imc_state", (uintptr_t)timc_state.export, timc_state.export_size);

	/* The area of a dead microcode is exported too, since it may show what went wrong. */
	for_each_nest_chip(chip) {
		char name[32];

		if (!chip->homer)
			continue;
		snprintf(name, sizeof(name), "imc_nest_chip_%x", chip->id);
		export(tree, name, chip->homer + IMC_NEST_AREA, IMC_NEST_AREA_SIZE);
	}
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Writes what is left of a catalog into the OS's tree. */
#include "catalog.h"

#include <stdio.h>

#include "../nest.h"
#include "imc.h"
#include "lib/byte-order.h"

/* The chips with live microcode, as every nest unit lists them. */
struct live_chips {
	size_t count;
	be64 homers[CHIP_LIMIT];
	be32 ids[CHIP_LIMIT];
};

static void find_live_chips(struct live_chips *live)
{
	live->count = 0;
	for_each_chip(chip) {
		if (!imc_nest_at_boot(chip)->live)
			continue;
		live->homers[live->count] = to_be64(chip->homer);
		live->ids[live->count++] = to_be32(chip->id);
	}
}

static void put_counter(struct tree_writer *out, uint32_t offset)
{
	be32 reg[] = { to_be32(offset), to_be32(IMC_COUNTER_SIZE) };

	tree_put(out, "reg", reg, sizeof(reg));
}

static void publish_list(const struct imc_event_list *list, struct tree_writer *out)
{
	tree_begin_node(out, list->node);
	tree_put_cell_counts(out, 1, 1);
	tree_put_u32(out, "phandle", list->published_as);

	for (unsigned int i = 0; i < list->count; i++) {
		const struct imc_event *event = &list->events[i];

		tree_begin_node(out, event->node);
		tree_put_string(out, "event-name", event->name);
		put_counter(out, event->offset);
		tree_put_string(out, "desc", event->description);
		tree_put_string(out, "scale", event->scale);
		tree_put_string(out, "unit", event->unit);
		tree_end_node(out);
	}
	tree_end_node(out);
}

static void publish_unit(const struct imc_unit *unit, const struct live_chips *live,
			 struct tree_writer *out)
{
	tree_begin_node(out, unit->node);
	tree_put_string(out, "compatible", IMC_UNIT_COMPATIBLE);
	tree_put_u32(out, "type", unit->type);
	put_counter(out, unit->base);
	tree_put_u32(out, "size", unit->size);
	tree_put_u32(out, "events", unit->list->published_as);
	tree_put_string(out, "events-prefix", unit->prefix);
	tree_put_string(out, "scale", unit->scale);
	tree_put_string(out, "unit", unit->unit);

	if (unit->type == IMC_UNIT_NEST) {
		tree_put_u32(out, "offset", unit->homer_offset);
		tree_put_u32(out, "cb_offset", unit->control_block_offset);
		tree_put(out, "base-addr", live->homers, live->count * sizeof(be64));
		tree_put(out, "chip-id", live->ids, live->count * sizeof(be32));
	}
	tree_end_node(out);
}

void imc_catalog_publish(struct timc_catalog *catalog, struct tree_writer *out,
			 uint32_t first_phandle)
{
	uint32_t next_phandle = first_phandle;
	struct live_chips live;

	find_live_chips(&live);
	tree_begin_node(out, "imc-counters");
	tree_put_string(out, "compatible", IMC_CATALOG_COMPATIBLE);
	tree_put_cell_counts(out, 1, 1);
	tree_put_u32(out, "version-id", catalog->version);

	for (unsigned int i = 0; i < catalog->unit_count; i++) {
		const struct imc_unit *unit = &catalog->units[i];

		if (unit->verdict != IMC_KEPT)
			continue;
		if (!unit->list->published_as) {
			unit->list->published_as = next_phandle++;
			publish_list(unit->list, out);
		}
		publish_unit(unit, &live, out);
	}
	tree_end_node(out);
}

void imc_publish_exports(struct tree_writer *out)
{
	size_t size;
	const void *state = imc_state(&size);

	tree_put_range(out, "imc_state", (uint64_t)state, size);

	/* A dead microcode's area too: it is where one looks for why. */
	for_each_chip(chip) {
		char name[32];

		if (!chip->homer)
			continue;
		snprintf(name, sizeof(name), "imc_nest_chip_%x", chip->id);
		tree_put_range(out, name, chip->homer + IMC_NEST_AREA, IMC_NEST_AREA_SIZE);
	}
}

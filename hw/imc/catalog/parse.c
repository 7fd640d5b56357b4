// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Reads a catalog blob into a struct timc_catalog. It takes only known properties at the expected
 * depth, so nothing else can reach the OS. A property of the wrong form makes its unit or list
 * faulty. rules.c then checks what the values mean.
 */
#include "catalog.h"

#include "lib/byte-order.h"

enum property {
	COMPATIBLE,
	TYPE,
	REG,
	SIZE,
	EVENTS,
	EVENTS_PREFIX,
	SCALE,
	UNIT,
	OFFSET,
	CB_OFFSET,
	EVENT_NAME,
	DESC,
	PHANDLE,
	LINUX_PHANDLE,
	PROPERTY_COUNT
};

static const char *const property_names[PROPERTY_COUNT] = {
	[COMPATIBLE] = "compatible",
	[TYPE] = "type",
	[REG] = "reg",
	[SIZE] = "size",
	[EVENTS] = "events",
	[EVENTS_PREFIX] = "events-prefix",
	[SCALE] = "scale",
	[UNIT] = "unit",
	[OFFSET] = "offset",
	[CB_OFFSET] = "cb_offset",
	[EVENT_NAME] = "event-name",
	[DESC] = "desc",
	[PHANDLE] = "phandle",
	[LINUX_PHANDLE] = "linux,phandle",
};

/* A node's known properties, gathered in one pass over it. */
struct node {
	const char *name;
	struct {
		const char *value; /* NULL when absent */
		int size;
	} properties[PROPERTY_COUNT];
};

static void read_node(struct node *node, const char *name, struct tree_cursor *cursor)
{
	struct tree_property found;

	*node = (struct node){ .name = name };
	while (tree_next_property(cursor, &found)) {
		for (size_t i = 0; i < PROPERTY_COUNT; i++) {
			if (*found.name == *property_names[i] &&
			    !strcmp(found.name, property_names[i])) {
				node->properties[i].value = found.value;
				node->properties[i].size = found.size;
				break;
			}
		}
	}
}

static bool has(const struct node *node, enum property which)
{
	return node->properties[which].value;
}

static bool require(const struct node *node, enum property which, struct reason *why)
{
	return has(node, which) || refuse(why, "%s has no %s", node->name, property_names[which]);
}

/* Reads a number of one cell. Only reg may have a second cell, which is ignored. */
static bool get_number(const struct node *node, enum property which, uint32_t *number,
		       struct reason *why)
{
	int size = node->properties[which].size;

	if (!require(node, which, why))
		return false;
	if (size != sizeof(be32) && (which != REG || size != 2 * sizeof(be32)))
		return refuse(why, "%s has a %s of %d bytes", node->name, property_names[which],
			      size);
	*number = load_be(node->properties[which].value, sizeof(be32));
	return true;
}

/* Reads a string. If the property is absent, this succeeds and leaves @text alone. */
static bool get_text(const struct node *node, enum property which, const char **text,
		     struct reason *why)
{
	const char *value = node->properties[which].value;
	int size = node->properties[which].size;
	int limit = which == DESC ? IMC_DESCRIPTION_LIMIT : IMC_NAME_LIMIT;

	if (!value)
		return true;
	if (!size || value[size - 1])
		return refuse(why, "%s has an unterminated %s", node->name, property_names[which]);
	if (size - 1 > limit)
		return refuse(why, "%s has a %s longer than %d bytes", node->name,
			      property_names[which], limit);
	*text = value;
	return true;
}

static bool read_event(struct imc_event *event, const struct node *node, struct reason *why)
{
	*event = (struct imc_event){ .node = node->name };
	return require(node, EVENT_NAME, why) && get_text(node, EVENT_NAME, &event->name, why) &&
	       get_number(node, REG, &event->offset, why) &&
	       get_text(node, DESC, &event->description, why) &&
	       get_text(node, SCALE, &event->scale, why) && get_text(node, UNIT, &event->unit, why);
}

static void add_event(struct timc_catalog *catalog, struct imc_event_list *list,
		      const struct node *node)
{
	struct imc_event *event = &catalog->events[catalog->event_count];
	struct reason later_fault;

	if (!read_event(event, node, list->faulty ? &later_fault : &list->fault)) {
		list->faulty = true;
		return;
	}
	if (event->offset > list->highest_offset)
		list->highest_offset = event->offset;
	list->count++;
	catalog->event_count++;
}

static struct imc_event_list *add_list(struct timc_catalog *catalog, const struct node *node)
{
	struct imc_event_list *list = &catalog->lists[catalog->list_count++];
	enum property phandle = has(node, LINUX_PHANDLE) ? LINUX_PHANDLE : PHANDLE;

	*list = (struct imc_event_list){
		.node = node->name,
		.events = &catalog->events[catalog->event_count],
	};
	/* dtc gives no phandle to a list that no unit uses. */
	if (has(node, phandle))
		list->faulty = !get_number(node, phandle, &list->phandle, &list->fault);
	return list;
}

static bool read_unit(struct imc_unit *unit, const struct node *node, struct reason *why)
{
	if (!require(node, COMPATIBLE, why))
		return false;
	if (!tree_list_contains(node->properties[COMPATIBLE].value,
				node->properties[COMPATIBLE].size, IMC_UNIT_COMPATIBLE))
		return refuse(why, "%s is not compatible with %s", node->name, IMC_UNIT_COMPATIBLE);

	if (!get_number(node, TYPE, &unit->type, why) || !get_number(node, REG, &unit->base, why) ||
	    !get_number(node, SIZE, &unit->size, why) ||
	    !get_number(node, EVENTS, &unit->list_phandle, why) ||
	    !require(node, EVENTS_PREFIX, why) ||
	    !get_text(node, EVENTS_PREFIX, &unit->prefix, why) ||
	    !get_text(node, SCALE, &unit->scale, why) || !get_text(node, UNIT, &unit->unit, why))
		return false;

	return unit->type != IMC_UNIT_NEST ||
	       (get_number(node, OFFSET, &unit->homer_offset, why) &&
		get_number(node, CB_OFFSET, &unit->control_block_offset, why));
}

static void add_unit(struct timc_catalog *catalog, const struct node *node)
{
	struct imc_unit *unit = &catalog->units[catalog->unit_count++];
	const char *at = strchr(node->name, '@');

	*unit = (struct imc_unit){
		.node = node->name,
		.name_length = at ? (size_t)(at - node->name) : strlen(node->name),
	};
	if (!read_unit(unit, node, &unit->why))
		unit->verdict = IMC_DROPPED_FAULTY;
}

/* Any one of these properties makes a node a unit, so that a lack of the others is reported. */
static bool is_unit(const struct node *node)
{
	return has(node, COMPATIBLE) || has(node, TYPE) || has(node, EVENTS);
}

static bool read_nodes(struct timc_catalog *catalog, const void *blob, struct reason *why)
{
	struct tree_cursor cursor = tree_cursor_at(blob, 0);
	struct imc_event_list *list = NULL;
	struct node node;
	const char *name;

	while ((name = tree_next_node(&cursor))) {
		int depth = cursor.depth;

		if (depth > 2 || (depth == 2 && !list))
			continue;

		read_node(&node, name, &cursor);
		if (depth == 2) {
			if (catalog->event_count == IMC_EVENT_LIMIT)
				return refuse(why, "more than %u events", IMC_EVENT_LIMIT);
			add_event(catalog, list, &node);
		} else if (is_unit(&node)) {
			if (catalog->unit_count == IMC_UNIT_LIMIT)
				return refuse(why, "more than %u units", IMC_UNIT_LIMIT);
			add_unit(catalog, &node);
			list = NULL;
		} else {
			if (catalog->list_count == IMC_LIST_LIMIT)
				return refuse(why, "more than %u event lists", IMC_LIST_LIMIT);
			list = add_list(catalog, &node);
		}
	}
	return true;
}

bool timc_catalog_parse(struct timc_catalog *catalog, const void *blob, size_t size,
			struct reason *why)
{
	catalog->unit_count = catalog->list_count = catalog->event_count = 0;

	if (size > IMC_CATALOG_SIZE_LIMIT)
		return refuse(why, "%zu bytes long; the limit is %lu", size,
			      IMC_CATALOG_SIZE_LIMIT);
	if (!tree_check(blob, size, why))
		return false;
	if (!tree_is_compatible(blob, 0, IMC_CATALOG_COMPATIBLE))
		return refuse(why, "the root is not compatible with %s", IMC_CATALOG_COMPATIBLE);
	if (!tree_get_u32(blob, 0, "version-id", &catalog->version))
		catalog->version = 0;
	if (!read_nodes(catalog, blob, why))
		return false;

	timc_catalog_judge(catalog);
	return true;
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * The rules that a unit must meet for Linux to use it safely. Linux trusts the tree, so a bad unit
 * can make it follow a null pointer, overrun a page or create duplicate files.
 */
#include "catalog.h"

#include <inttypes.h>

#include "imc-nest-area.h"
#include "name-set.h"

_Static_assert(IMC_UNIT_LIMIT + IMC_LIST_LIMIT <= IMC_LIST_EVENT_LIMIT,
	       "the name slots serve the root's children too");

#define mark_faulty(unit, ...) \
	((unit)->verdict = IMC_DROPPED_FAULTY, reason_set(&(unit)->why, __VA_ARGS__))

/* Linux knows these by name, and sizes its buffers from the tree. */
static const struct {
	enum imc_unit_type type;
	const char *name;
	uint32_t size;
} engine_units[] = {
	{ IMC_UNIT_CORE, "core", IMC_PAGE_SIZE },
	{ IMC_UNIT_THREAD, "thread", IMC_PAGE_SIZE },
	{ IMC_UNIT_TRACE, "trace", IMC_TRACE_RING_SIZE },
};

static bool is_node_character(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') ||
	       strchr(",._+-", c);
}

static bool check_node_name(const char *name, struct reason *why)
{
	const char *at = strchr(name, '@');
	bool valid = *name && *name != '.' && at != name;

	for (const char *c = name; valid && *c; c++)
		valid = c == at || is_node_character(*c);
	return valid || refuse(why, "\"%s\" is no valid node name", name);
}

/* An event's name becomes a file, beside files such as NAME.scale. */
static const char *const endings[] = { "scale", "unit", "per-pkg", "snapshot" };

/* Returns all of @name if it has no dot. An old skiboot has no strrchr(). */
static const char *after_last_dot(const char *name)
{
	for (const char *dot; (dot = strchr(name, '.'));)
		name = dot + 1;
	return name;
}

static bool check_event_name(const struct imc_event *event, struct reason *why)
{
	if (!*event->name || *event->name == '.' || strchr(event->name, '/'))
		return refuse(why, "%s: \"%s\" is no valid event name", event->node, event->name);
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		if (!strcmp(after_last_dot(event->name), endings[i]))
			return refuse(why, "%s: perf reserves the ending of \"%s\"", event->node,
				      event->name);
	return true;
}

static bool check_list(struct timc_catalog *catalog, const struct imc_event_list *list,
		       struct reason *why)
{
	const struct imc_event *event, *end = list->events + list->count;
	struct name_set names;

	if (!check_node_name(list->node, why))
		return false;
	if (!list->count)
		return refuse(why, "it is empty");
	if (list->count > IMC_LIST_EVENT_LIMIT)
		return refuse(why, "more than %u events", IMC_LIST_EVENT_LIMIT);

	timc_name_set_init(&names, catalog->name_slots, list->count, SAME_TEXT);
	for (event = list->events; event < end; event++) {
		if (!check_event_name(event, why))
			return false;
		if (!timc_name_set_add(&names, event->name))
			return refuse(why, "duplicate event name %s", event->name);
		if (event->offset % IMC_COUNTER_SIZE)
			return refuse(why, "%s is at 0x%x, which is not aligned", event->name,
				      event->offset);
	}

	timc_name_set_init(&names, catalog->name_slots, list->count, SAME_NODE);
	for (event = list->events; event < end; event++) {
		if (!check_node_name(event->node, why))
			return false;
		if (!timc_name_set_add(&names, event->node))
			return refuse(why, "duplicate node name %s", event->node);
	}
	return true;
}

static bool link_list(struct timc_catalog *catalog, struct imc_unit *unit, struct reason *why)
{
	uint32_t phandle = unit->list_phandle;

	for (unsigned int i = 0; phandle && i < catalog->list_count; i++) {
		if (catalog->lists[i].phandle != phandle)
			continue;
		if (unit->list)
			return refuse(why, "two event lists have phandle 0x%x", phandle);
		unit->list = &catalog->lists[i];
	}
	if (!unit->list)
		return refuse(why, "dangling phandle 0x%x in events", phandle);
	if (unit->list->faulty)
		return refuse(why, "event list %s: %s", unit->list->node, unit->list->fault.text);
	return true;
}

static bool check_nest_place(const struct imc_unit *unit, struct reason *why)
{
	uint64_t start = unit->homer_offset;

	if (start + unit->control_block_offset != IMC_NEST_CONTROL_BLOCK)
		return refuse(why, "offset + cb_offset is 0x%" PRIx64 ", not 0x%lx",
			      start + unit->control_block_offset, IMC_NEST_CONTROL_BLOCK);
	if (start + unit->size > HOMER_SIZE)
		return refuse(why, "offset + size is 0x%" PRIx64 ", which leaves HOMER",
			      start + unit->size);
	return true;
}

static bool check_type(const struct imc_unit *unit, struct reason *why)
{
	for (size_t i = 0; i < ARRAY_SIZE(engine_units); i++) {
		const char *name = engine_units[i].name;
		bool named = imc_unit_is_named(unit, name);

		if (unit->type != engine_units[i].type) {
			if (named)
				return refuse(why, "the %s unit has type 0x%x", name, unit->type);
			continue;
		}
		if (!named)
			return refuse(why, "a unit of its type must be named %s", name);
		if (unit->size != engine_units[i].size)
			return refuse(why, "size is 0x%x, not 0x%x", unit->size,
				      engine_units[i].size);
		return true;
	}
	if (unit->type != IMC_UNIT_NEST)
		return refuse(why, "unknown type 0x%x", unit->type);
	return check_nest_place(unit, why);
}

/* The "offset" of the trace_cycles event is a code for perf, and not the place of a counter. */
static bool is_trace_cycles(const struct imc_unit *unit, const struct imc_event *event)
{
	static const char name[] = "trace_cycles";
	size_t split = strlen(unit->prefix);

	return unit->type == IMC_UNIT_TRACE && !strncmp(name, unit->prefix, split) &&
	       !strcmp(name + split, event->name);
}

static bool fits(const struct imc_unit *unit, uint32_t offset)
{
	return (uint64_t)unit->base + offset + IMC_COUNTER_SIZE <= unit->size;
}

static bool check_bounds(const struct imc_unit *unit, struct reason *why)
{
	const struct imc_event_list *list = unit->list;

	if (unit->base % IMC_COUNTER_SIZE)
		return refuse(why, "reg is 0x%x, which is not aligned", unit->base);
	if (fits(unit, list->highest_offset))
		return true;

	for (unsigned int i = 0; i < list->count; i++) {
		const struct imc_event *event = &list->events[i];

		if (!fits(unit, event->offset) && !is_trace_cycles(unit, event))
			return refuse(why, "%s at 0x%" PRIx64 " is out of bounds: size is 0x%x",
				      event->name, (uint64_t)unit->base + event->offset,
				      unit->size);
	}
	return true;
}

/* The prefix x.sc and the event ale would make x.scale, a name that perf reserves. */
static bool is_valid_prefix(const char *prefix)
{
	const char *begun = strchr(prefix, '.') ? after_last_dot(prefix) : "";

	for (size_t i = 0; *begun && i < ARRAY_SIZE(endings); i++)
		if (!strncmp(endings[i], begun, strlen(begun)))
			return false;
	return *prefix != '.' && !strchr(prefix, '/');
}

static bool check_unit(struct timc_catalog *catalog, struct imc_unit *unit, struct reason *why)
{
	if (!is_valid_prefix(unit->prefix))
		return refuse(why, "\"%s\" is no valid events-prefix", unit->prefix);
	return check_node_name(unit->node, why) && check_type(unit, why) &&
	       link_list(catalog, unit, why) && check_bounds(unit, why);
}

/* Units and lists are siblings in the tree. If two share a name, the first one is kept. */
static void judge_sibling_names(struct timc_catalog *catalog)
{
	struct name_set names;

	timc_name_set_init(&names, catalog->name_slots, catalog->list_count + catalog->unit_count,
			   SAME_NODE);
	for (unsigned int i = 0; i < catalog->list_count; i++) {
		struct imc_event_list *list = &catalog->lists[i];

		if (!list->faulty && !timc_name_set_add(&names, list->node)) {
			reason_set(&list->fault, "duplicate node name");
			list->faulty = true;
		}
	}
	for (unsigned int i = 0; i < catalog->unit_count; i++) {
		struct imc_unit *unit = &catalog->units[i];

		if (unit->verdict == IMC_KEPT && !timc_name_set_add(&names, unit->node))
			mark_faulty(unit, "duplicate node name");
	}
}

static void judge_units(struct timc_catalog *catalog)
{
	unsigned int events = 0;
	struct name_set pmus;

	timc_name_set_init(&pmus, catalog->name_slots, catalog->unit_count, SAME_UP_TO_ADDRESS);
	for (unsigned int i = 0; i < catalog->unit_count; i++) {
		struct imc_unit *unit = &catalog->units[i];

		if (unit->verdict != IMC_KEPT)
			continue;
		if (!check_unit(catalog, unit, &unit->why))
			unit->verdict = IMC_DROPPED_FAULTY;
		else if (events + unit->list->count > IMC_PUBLISHED_EVENT_LIMIT)
			mark_faulty(unit, "it takes the units past %u events in all",
				    IMC_PUBLISHED_EVENT_LIMIT);
		else if (!timc_name_set_add(&pmus, unit->node))
			mark_faulty(unit, "duplicate unit name");
		else
			events += unit->list->count;
	}
}

/* Linux keeps the state of thread and trace events with the core PMU's. */
static void require_core(struct timc_catalog *catalog)
{
	struct imc_unit *unit, *end = catalog->units + catalog->unit_count;

	for (unit = catalog->units; unit < end; unit++)
		if (unit->verdict == IMC_KEPT && unit->type == IMC_UNIT_CORE)
			return;
	for (unit = catalog->units; unit < end; unit++)
		if (unit->type != IMC_UNIT_NEST)
			imc_unit_drop(unit, IMC_DROPPED_NEEDS_CORE,
				      "it needs the core unit, which is missing");
}

void timc_catalog_judge(struct timc_catalog *catalog)
{
	for (unsigned int i = 0; i < catalog->list_count; i++) {
		struct imc_event_list *list = &catalog->lists[i];

		if (!list->faulty)
			list->faulty = !check_list(catalog, list, &list->fault);
	}
	judge_sibling_names(catalog);
	judge_units(catalog);
	require_core(catalog);
}

bool timc_catalog_is_usable(const struct timc_catalog *catalog, struct reason *why)
{
	if (!catalog->unit_count)
		return refuse(why, "device tree: there are no units");
	for (unsigned int i = 0; i < catalog->unit_count; i++)
		if (catalog->units[i].verdict == IMC_KEPT)
			return true;
	return refuse(why, "device tree: no unit is valid; %s: %s", catalog->units[0].node,
		      catalog->units[0].why.text);
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * A nest event is misplaced if the catalog puts it where the microcode does not post it. It would
 * then show another event's counts, or none. We correct a unit's base where that is the only fault,
 * and otherwise leave such events out.
 */
#include "catalog.h"

#include "../machine.h"
#include "imc-nest-area.h"

static bool name_begins(const char *prefix, const char *name, const char *start)
{
	while (*start && *prefix)
		if (*start++ != *prefix++)
			return false;
	return !strncmp(name, start, strlen(start));
}

/* Returns NULL for an event whose place we do not know. */
static const struct imc_nest_place *place_of(const struct imc_unit *unit,
					     const struct imc_event *event)
{
	const struct imc_nest_place *place = timc_state.generation->nest_places;

	for (; unit->type == IMC_UNIT_NEST && place && place->events; place++)
		if (name_begins(unit->prefix, event->name, place->events))
			return place;
	return NULL;
}

static bool is_within(const struct imc_nest_place *place, uint64_t in_homer)
{
	return in_homer >= IMC_NEST_AREA + place->start && in_homer < IMC_NEST_AREA + place->end;
}

static bool is_misplaced(const struct imc_unit *unit, const struct imc_event *event)
{
	const struct imc_nest_place *place = place_of(unit, event);

	return place &&
	       !is_within(place, (uint64_t)unit->homer_offset + unit->base + event->offset);
}

static unsigned int count_misplaced(const struct imc_unit *unit)
{
	unsigned int count = 0;

	for (unsigned int i = 0; i < unit->list->count; i++)
		count += is_misplaced(unit, &unit->list->events[i]);
	return count;
}

static bool events_include_base(const struct imc_unit *unit)
{
	for (unsigned int i = 0; i < unit->list->count; i++) {
		const struct imc_event *event = &unit->list->events[i];
		const struct imc_nest_place *place = place_of(unit, event);

		if (!place || !is_within(place, (uint64_t)unit->homer_offset + event->offset))
			return false;
	}
	return true;
}

static void drop(struct imc_unit *unit, const char *events)
{
	unit->verdict = IMC_DROPPED_MISPLACED;
	reason_set(&unit->why, "the microcode does not post %s where the catalog says", events);
}

static void correct_unit(struct imc_unit *unit)
{
	struct imc_event_list *list = unit->list;
	unsigned int misplaced = count_misplaced(unit);

	if (misplaced && events_include_base(unit)) {
		reason_set(&unit->why, "its events' offsets already include its reg of 0x%x",
			   unit->base);
		unit->correction = IMC_BASE_REMOVED;
		unit->base = 0;
	} else if (misplaced == list->count) {
		drop(unit, "its events");
		return;
	}
	list->users++;
	for (unsigned int i = 0; misplaced && i < list->count; i++)
		list->events[i].misplaced_in += is_misplaced(unit, &list->events[i]);
}

/* Units share their list, so an event can be withheld only if it is misplaced in all of them. */
static void withhold_events(struct imc_unit *unit)
{
	const struct imc_event *example = NULL;
	unsigned int count = 0;

	for (unsigned int i = 0; i < unit->list->count; i++) {
		const struct imc_event *event = &unit->list->events[i];

		if (imc_event_is_withheld(unit->list, event)) {
			example = event;
			count++;
		} else if (event->misplaced_in && is_misplaced(unit, event)) {
			drop(unit, event->name);
			return;
		}
	}
	if (!example)
		return;
	unit->correction = IMC_EVENTS_WITHHELD;
	reason_set(
		&unit->why,
		"the microcode does not post %u of its events, such as %s, where the catalog says",
		count, example->name);
}

void timc_catalog_correct(struct timc_catalog *catalog)
{
	struct imc_unit *unit, *end = catalog->units + catalog->unit_count;

	for (unit = catalog->units; unit < end; unit++)
		if (unit->verdict == IMC_KEPT)
			correct_unit(unit);
	for (unit = catalog->units; unit < end; unit++)
		if (unit->verdict == IMC_KEPT)
			withhold_events(unit);
}

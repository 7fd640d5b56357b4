/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * A catalog lists the events that the IMC hardware counts, and groups them into units. Linux makes
 * a PMU (performance monitoring unit) of each unit. The catalog arrives as a device-tree blob. It
 * is parsed, checked against the rules, pruned to fit this machine, and then published in the OS's
 * tree.
 */
#pragma once

#include "../telemark-imc.h"
#include "lib/bits.h"
#include "lib/tree.h"

#define IMC_CATALOG_COMPATIBLE "ibm,opal-in-memory-counters"
#define IMC_UNIT_COMPATIBLE    "ibm,imc-counters"

/* A catalog that exceeds one of these limits is refused as a whole. */
#define IMC_CATALOG_SIZE_LIMIT (2 * MIB)
#define IMC_UNIT_LIMIT	       1024
#define IMC_LIST_LIMIT	       1024
#define IMC_EVENT_LIMIT	       16384

/* A unit that exceeds one of these limits is dropped. */
#define IMC_LIST_EVENT_LIMIT  4096
#define IMC_NAME_LIMIT	      100 /* also for a prefix, a scale and a unit */
#define IMC_DESCRIPTION_LIMIT 2048
/* Units can share a list, but Linux makes files for every event of every unit. */
#define IMC_PUBLISHED_EVENT_LIMIT 32768

#define IMC_COUNTER_SIZE    8
#define IMC_PAGE_SIZE	    0x2000ul
#define IMC_TRACE_RING_SIZE 0x40000ul

/* A unit's "type". These are not the numbers that the OPAL calls use. */
enum imc_unit_type {
	IMC_UNIT_THREAD = 0x1,
	IMC_UNIT_TRACE = 0x2,
	IMC_UNIT_CORE = 0x4,
	IMC_UNIT_NEST = 0x10,
};

enum imc_verdict {
	IMC_KEPT,
	IMC_DROPPED_FAULTY, /* the catalog is wrong; parsing decides this one */
	IMC_DROPPED_NEEDS_CORE,
	IMC_DROPPED_NO_TRACE,
	IMC_DROPPED_NO_MICROCODE,
	IMC_DROPPED_UNAVAILABLE,
	IMC_DROPPED_DEBUG_ONLY,
	IMC_DROPPED_MISPLACED,
};

/* What was done to a unit that is kept. */
enum imc_correction {
	IMC_UNCORRECTED,
	IMC_BASE_REMOVED,
	IMC_EVENTS_WITHHELD,
};

/* Strings point into the blob. Optional ones are NULL when absent. */
struct imc_event {
	const char *node;
	const char *name;
	const char *description;
	const char *scale;
	const char *unit;
	uint32_t offset;
	unsigned int misplaced_in; /* how many of its list's users */
};

struct imc_event_list {
	const char *node;
	uint32_t phandle; /* as in the blob */
	struct imc_event *events; /* the well-formed ones */
	unsigned int count;
	uint32_t highest_offset;
	unsigned int users; /* the units that were left when misplaced events were sought */
	bool faulty;
	struct reason fault;
	uint32_t published_as; /* its phandle in the OS's tree, or 0 */
};

struct imc_unit {
	const char *node;
	size_t name_length; /* of the node's name up to the '@' */
	const char *prefix;
	const char *scale;
	const char *unit;
	uint32_t type;
	uint32_t base; /* added to each event's offset */
	uint32_t size;
	uint32_t homer_offset; /* this and the next are for nest units only */
	uint32_t control_block_offset;
	uint32_t list_phandle;
	struct imc_event_list *list; /* may be NULL in a faulty unit */
	enum imc_verdict verdict;
	enum imc_correction correction;
	struct reason why; /* set only if the unit is dropped or corrected */
};

struct imc_origin {
	bool from_flash;
	unsigned int corrected_bits; /* if from flash */
	/* If from flash: the other processor that it was made for, or NULL. */
	const char *borrowed_from;
	struct reason fallback; /* if not from flash */
};

/* This structure is large. It need not be cleared before it is parsed into. */
struct timc_catalog {
	struct imc_origin origin; /* the parser does not use it */
	uint32_t version;
	unsigned int unit_count;
	unsigned int list_count;
	unsigned int event_count;
	struct imc_unit units[IMC_UNIT_LIMIT];
	struct imc_event_list lists[IMC_LIST_LIMIT];
	struct imc_event events[IMC_EVENT_LIMIT];
	const char *name_slots[2 * IMC_LIST_EVENT_LIMIT]; /* working space */
};

/*
 * Reads a blob, and marks each unit that would be unsafe to publish. The blob must be 8-byte
 * aligned and outlive the catalog. Returns false if it is not a catalog at all.
 */
MUST_CHECK bool timc_catalog_parse(struct timc_catalog *catalog, const void *blob, size_t size,
				   struct reason *why);

/* Returns false if parsing left no unit. The firmware then takes another catalog. */
MUST_CHECK bool timc_catalog_is_usable(const struct timc_catalog *catalog, struct reason *why);

/* Marks the units that break a rule. timc_catalog_parse() calls this as its last step. */
void timc_catalog_judge(struct timc_catalog *catalog);

/* Drops the units that would count nothing on this machine. */
void timc_catalog_prune(struct timc_catalog *catalog);

/* Keeps events from reading the wrong counters. timc_catalog_prune() calls this as its last step. */
void timc_catalog_correct(struct timc_catalog *catalog);

static inline bool imc_event_is_withheld(const struct imc_event_list *list,
					 const struct imc_event *event)
{
	return event->misplaced_in && event->misplaced_in == list->users;
}

/* Drops a unit. If it is dropped already, it keeps its first reason. */
#define imc_unit_drop(unit, how, ...)                          \
	do {                                                   \
		if ((unit)->verdict == IMC_KEPT) {             \
			(unit)->verdict = (how);               \
			reason_set(&(unit)->why, __VA_ARGS__); \
		}                                              \
	} while (0)

static inline bool imc_unit_is_named(const struct imc_unit *unit, const char *name)
{
	return !strncmp(unit->node, name, unit->name_length) && !name[unit->name_length];
}

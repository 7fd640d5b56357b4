// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Drops the units of a catalog that would count nothing on this machine. */
#include "catalog.h"

#include "../machine.h"

/*
 * Finds the rule that says whether a chip has a nest unit, given the microcode's availability
 * vector. Returns NULL for a unit that the vector says nothing about, such as pau.
 */
static const struct imc_nest_rule *rule_for(const struct imc_generation *generation,
					    const struct imc_unit *unit)
{
	for (const struct imc_nest_rule *rule = generation->nest_rules; rule->unit; rule++)
		if (*rule->unit == *unit->node && imc_unit_is_named(unit, rule->unit))
			return rule;
	return NULL;
}

static bool is_available(const struct imc_nest_rule *rule, uint64_t vector)
{
	vector &= rule->mask;
	return rule->value ? vector == rule->value : vector != 0;
}

/* A unit stays if any chip with live microcode has it. On the other chips it reads 0. */
static void prune_nest_unit(struct imc_unit *unit, const struct imc_nest_rule *rule)
{
	bool any_live = false;

	for_each_nest_chip(chip) {
		if (chip->live && (!rule || is_available(rule, chip->vector)))
			return;
		any_live |= chip->live;
	}

	if (!any_live)
		imc_unit_drop(unit, IMC_DROPPED_NO_MICROCODE, "no chip has live nest microcode");
	else if (!rule->mask)
		imc_unit_drop(unit, IMC_DROPPED_DEBUG_ONLY,
			      "the microcode feeds it in debug modes only");
	else
		imc_unit_drop(unit, IMC_DROPPED_UNAVAILABLE,
			      "no chip's availability vector has it");
}

void timc_catalog_prune(struct timc_catalog *catalog)
{
	const struct imc_generation *generation = timc_state.generation;
	uint32_t pvr = timc_state.pvr;

	for (unsigned int i = 0; i < catalog->unit_count; i++) {
		struct imc_unit *unit = &catalog->units[i];

		if (unit->type == IMC_UNIT_NEST)
			prune_nest_unit(unit, rule_for(generation, unit));
		else if (unit->type == IMC_UNIT_TRACE && !generation->has_trace(pvr))
			imc_unit_drop(unit, IMC_DROPPED_NO_TRACE,
				      "a processor with PVR 0x%08x has no trace mode", pvr);
	}
	timc_catalog_correct(catalog);
}

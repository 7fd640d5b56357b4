// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Writes /ibm,opal/imc, which says where the catalog came from and why any unit is missing or changed. */
#include "catalog.h"

#include "../nest.h"
#include "output.h"

static const char *const causes[] = {
	[IMC_DROPPED_FAULTY] = "faulty",	   [IMC_DROPPED_NEEDS_CORE] = "needs-core",
	[IMC_DROPPED_NO_TRACE] = "no-trace",	   [IMC_DROPPED_NO_MICROCODE] = "no-microcode",
	[IMC_DROPPED_UNAVAILABLE] = "unavailable", [IMC_DROPPED_DEBUG_ONLY] = "debug-only",
	[IMC_DROPPED_MISPLACED] = "misplaced",
};

static const char *const corrections[] = {
	[IMC_BASE_REMOVED] = "base-twice",
	[IMC_EVENTS_WITHHELD] = "misplaced",
};

static void report_chips(void *tree)
{
	timc_host_begin_node(tree, "chips");
	put_cell_counts(tree, 0);
	for_each_nest_chip(chip) {
		begin_numbered_node(tree, "chip", chip->id);
		put_string(tree, "microcode", timc_nest_condition(chip));
		put_u64(tree, "microcode-status", chip->status);
		put_u64(tree, "availability-vector", chip->vector);
		if (!chip->live)
			put_string(
				tree, "reason",
				"its nest microcode was not alive at boot, so no nest unit lists it");
		timc_host_end_node(tree);
	}
	timc_host_end_node(tree);
}

/* A dropped unit's name may not be a valid node name, so it goes in a property. */
static void report_unit(const struct timc_catalog *catalog, unsigned int index, const char *cause,
			void *tree)
{
	const struct imc_unit *unit = &catalog->units[index];
	struct reason name;

	reason_set(&name, "%s", unit->node);
	begin_numbered_node(tree, "unit", index);
	put_string(tree, "unit-name", name.text);
	put_string(tree, "cause", cause);
	put_string(tree, "reason", unit->why.text);
	timc_host_end_node(tree);
}

static void report_units(const struct timc_catalog *catalog, void *tree)
{
	const struct imc_unit *units = catalog->units;

	timc_host_begin_node(tree, "dropped");
	put_cell_counts(tree, 0);
	for (unsigned int i = 0; i < catalog->unit_count; i++)
		if (units[i].verdict != IMC_KEPT)
			report_unit(catalog, i, causes[units[i].verdict], tree);
	timc_host_end_node(tree);

	timc_host_begin_node(tree, "corrected");
	put_cell_counts(tree, 0);
	for (unsigned int i = 0; i < catalog->unit_count; i++)
		if (units[i].verdict == IMC_KEPT && units[i].correction)
			report_unit(catalog, i, corrections[units[i].correction], tree);
	timc_host_end_node(tree);
}

void timc_publish_report(const struct timc_catalog *catalog, void *tree)
{
	const struct imc_origin *origin = &catalog->origin;

	timc_host_begin_node(tree, "imc");
	put_string(tree, "compatible", "telemark,imc-report-v1");
	put_string(tree, "catalog-source", origin->from_flash ? "flash" : "built-in");
	if (origin->from_flash)
		put_u32(tree, "corrected-bits", origin->corrected_bits);
	else
		put_string(tree, "fallback-reason", origin->fallback.text);
	if (origin->borrowed_from)
		put_string(tree, "catalog-borrowed-from", origin->borrowed_from);
	put_string(tree, "htm-values", timc_state.has_ibm_htm ? "ibm" : "skiboot");
	report_chips(tree);
	report_units(catalog, tree);
	timc_host_end_node(tree);
}

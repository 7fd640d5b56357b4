// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* /ibm,opal/imc: where the catalog came from, and why any PMU is missing. */
#include "catalog.h"

#include "../nest.h"

static const char *const causes[] = {
	[IMC_DROPPED_FAULTY] = "faulty",	   [IMC_DROPPED_NEEDS_CORE] = "needs-core",
	[IMC_DROPPED_NO_TRACE] = "no-trace",	   [IMC_DROPPED_NO_MICROCODE] = "no-microcode",
	[IMC_DROPPED_UNAVAILABLE] = "unavailable", [IMC_DROPPED_DEBUG_ONLY] = "debug-only",
};

static void explain_chips(struct tree_writer *out)
{
	tree_begin_node(out, "chips");
	tree_put_cell_counts(out, 1, 0);
	for_each_chip(chip) {
		const struct imc_nest *nest = imc_nest_at_boot(chip);

		tree_begin_nodef(out, "chip@%x", chip->id);
		tree_put_u32(out, "reg", chip->id);
		tree_put_string(out, "microcode", imc_nest_condition(chip));
		tree_put_u64(out, "microcode-status", nest->status);
		tree_put_u64(out, "availability-vector", nest->vector);
		if (!nest->live)
			tree_put_string(
				out, "reason",
				"its nest microcode was not alive at boot, so no nest unit lists it");
		tree_end_node(out);
	}
	tree_end_node(out);
}

/* A dropped unit's name may be unfit for a node, so it goes in a property. */
static void explain_units(const struct timc_catalog *catalog, struct tree_writer *out)
{
	tree_begin_node(out, "dropped");
	tree_put_cell_counts(out, 1, 0);
	for (unsigned int i = 0; i < catalog->unit_count; i++) {
		const struct imc_unit *unit = &catalog->units[i];
		struct reason name;

		if (unit->verdict == IMC_KEPT)
			continue;
		reason_set(&name, "%s", unit->node);
		tree_begin_nodef(out, "unit@%x", i);
		tree_put_u32(out, "reg", i);
		tree_put_string(out, "unit-name", name.text);
		tree_put_string(out, "cause", causes[unit->verdict]);
		tree_put_string(out, "reason", unit->why.text);
		tree_end_node(out);
	}
	tree_end_node(out);
}

void imc_explain(const struct timc_catalog *catalog, const struct imc_origin *origin,
		 struct tree_writer *out)
{
	tree_begin_node(out, "imc");
	tree_put_string(out, "compatible", "telemark,imc-report-v1");
	tree_put_string(out, "catalog-source", origin->from_flash ? "flash" : "built-in");
	if (origin->from_flash)
		tree_put_u32(out, "corrected-bits", origin->corrected_bits);
	else
		tree_put_string(out, "fallback-reason", origin->fallback.text);
	if (origin->from_flash && origin->borrowed_from)
		tree_put_string(out, "catalog-borrowed-from", origin->borrowed_from);
	explain_chips(out);
	explain_units(catalog, out);
	tree_end_node(out);
}

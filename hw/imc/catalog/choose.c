// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Chooses between the flash's catalog and the built-in one, and logs the choice. */
#include "../logging.h"
#include "../machine.h"
#include "catalog.h"

/* The report in the tree lists every faulty unit. Logging them all could flood the log. */
#define LOGGED_FAULT_LIMIT 8

/* NOLINTNEXTLINE(bugprone-sizeof-expression): the limit is large, but it is meant. */
_Static_assert(sizeof(struct timc_catalog) <= TIMC_CATALOG_SIZE, "the host provides that much");

static bool parse(struct timc_catalog *catalog, const void *blob, size_t size, struct reason *why)
{
	struct reason cause;

	if (!timc_catalog_parse(catalog, blob, size, &cause))
		return refuse(why, "device tree: %s", cause.text);
	return timc_catalog_is_usable(catalog, why);
}

static bool take_from_flash(struct timc_catalog *catalog, const struct timc_flash_catalog *flash)
{
	struct imc_origin *origin = &catalog->origin;

	if (!flash->blob)
		return refuse(&origin->fallback, "%s", flash->failure);
	if (!parse(catalog, flash->blob, flash->size, &origin->fallback))
		return false;

	origin->corrected_bits = flash->corrected_bits;
	if (flash->key != timc_catalog_key(timc_state.pvr))
		origin->borrowed_from = timc_processor_name(flash->key);

	if (origin->borrowed_from)
		timc_log(
			TIMC_LOG_INFO,
			"imc: using the catalog from flash, version 0x%x; it is %s's, as the flash has none for this %s",
			catalog->version, origin->borrowed_from,
			timc_processor_name(timc_state.pvr));
	else
		timc_log(TIMC_LOG_INFO, "imc: using the catalog from flash, version 0x%x",
			 catalog->version);
	if (origin->corrected_bits)
		timc_log(TIMC_LOG_WARNING, "imc: ECC corrected the catalog; flipped bits: %u",
			 origin->corrected_bits);
	return true;
}

static void take_builtin(struct timc_catalog *catalog, enum timc_log_level level)
{
	const void *blob = timc_state.generation->builtin_catalog;
	struct reason why;

	timc_log(level, "imc: using the built-in catalog: %s", catalog->origin.fallback.text);
	if (parse(catalog, blob, fdt_totalsize(blob), &why))
		return;
	timc_log(TIMC_LOG_ERROR, "imc: built-in catalog: %s", why.text);
	catalog->unit_count = 0;
}

static void log_units(const struct timc_catalog *catalog)
{
	unsigned int kept = 0, faulty = 0;

	for (unsigned int i = 0; i < catalog->unit_count; i++) {
		const struct imc_unit *unit = &catalog->units[i];

		kept += unit->verdict == IMC_KEPT;
		if (unit->verdict == IMC_DROPPED_FAULTY && faulty++ < LOGGED_FAULT_LIMIT)
			timc_log(TIMC_LOG_WARNING, "imc: dropped %s: %s", unit->node,
				 unit->why.text);
	}
	timc_log(TIMC_LOG_INFO, "imc: units: %u published, %u faulty, %u not on this machine", kept,
		 faulty, catalog->unit_count - kept - faulty);
}

void timc_choose_catalog(struct timc_catalog *catalog, const struct timc_flash_catalog *flash)
{
	catalog->origin = (struct imc_origin){ 0 };
	catalog->origin.from_flash = take_from_flash(catalog, flash);
	if (!catalog->origin.from_flash)
		take_builtin(catalog,
			     !flash->blob && flash->is_absent ? TIMC_LOG_INFO : TIMC_LOG_WARNING);
	timc_catalog_prune(catalog);
	log_units(catalog);
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Takes the IMC catalog through each layer of the flash, or falls back. */
#include "catalog-load.h"

#include "generation.h"
#include "hw/imc/generation.h"
#include "lib/ffs.h"
#include "lib/imcc.h"
#include "log.h"

/* The tree has them all; a flood would push everything else out of the log. */
#define LOGGED_FAULT_LIMIT 8

static bool parse(struct timc_catalog *catalog, const void *blob, size_t size, struct reason *why)
{
	struct reason cause;

	if (!timc_catalog_parse(catalog, blob, size, &cause))
		return refuse(why, "device tree: %s", cause.text);
	return timc_catalog_is_usable(catalog, why);
}

enum lookup catalog_load_flash(struct catalog_load *load, const struct flash *flash, uint32_t pvr)
{
	struct xz_job job = { .memory = load->xz_memory,
			      .output = load->blob,
			      .room = sizeof(load->blob) };
	struct reason *why = &load->origin.fallback;
	struct partition partition;
	struct imcc_entry entry;
	enum lookup lookup;
	uint32_t key;

	lookup = ffs_find(flash, IMCC_PARTITION, &partition, why);
	if (lookup != LOOKUP_FOUND)
		return lookup;
	if (!imcc_open(&partition, why))
		return LOOKUP_BROKEN;
	lookup = imcc_find(&partition, IMCC_KEY(pvr), generation_find(pvr)->borrowed_catalog,
			   &entry, why);
	if (lookup != LOOKUP_FOUND)
		return lookup;
	if (!imcc_unpack(&partition, &entry, &job, why) ||
	    !parse(&load->catalog, load->blob, job.size, why))
		return LOOKUP_BROKEN;

	load->origin.corrected_bits = partition.corrected;
	key = from_be32(entry.key);
	load->origin.borrowed_from = key == IMCC_KEY(pvr) ? NULL : generation_find(key)->name;
	return LOOKUP_FOUND;
}

static void load_builtin(struct timc_catalog *catalog, uint32_t pvr)
{
	const void *blob = imc_generation_find(pvr)->builtin_catalog;
	struct reason why;

	if (parse(catalog, blob, fdt_totalsize(blob), &why))
		return;
	log_error("imc: built-in catalog: %s", why.text);
	catalog->unit_count = 0;
}

static void log_units(const struct timc_catalog *catalog)
{
	unsigned int kept = 0, faulty = 0;

	for (unsigned int i = 0; i < catalog->unit_count; i++) {
		const struct imc_unit *unit = &catalog->units[i];

		kept += unit->verdict == IMC_KEPT;
		if (unit->verdict == IMC_DROPPED_FAULTY && faulty++ < LOGGED_FAULT_LIMIT)
			log_warning("imc: dropped %s: %s", unit->node, unit->why.text);
	}
	log_info("imc: units: %u published, %u faulty, %u not on this machine", kept, faulty,
		 catalog->unit_count - kept - faulty);
}

static void log_flash_origin(const struct catalog_load *load, uint32_t pvr)
{
	const struct imc_origin *origin = &load->origin;

	if (origin->borrowed_from)
		log_info(
			"imc: using the catalog from flash, version 0x%x; it is %s's, as the flash has none for this %s",
			load->catalog.version, origin->borrowed_from, generation_find(pvr)->name);
	else
		log_info("imc: using the catalog from flash, version 0x%x", load->catalog.version);
	if (origin->corrected_bits)
		log_warning("imc: ECC corrected the catalog; flipped bits: %u",
			    origin->corrected_bits);
}

void catalog_load(struct catalog_load *load, const struct flash *flash, uint32_t pvr)
{
	struct imc_origin *origin = &load->origin;
	enum lookup lookup = flash ? catalog_load_flash(load, flash, pvr) : LOOKUP_BROKEN;

	origin->from_flash = lookup == LOOKUP_FOUND;
	if (origin->from_flash) {
		log_flash_origin(load, pvr);
	} else {
		log_line(lookup == LOOKUP_ABSENT ? LOG_LEVEL_INFO : LOG_LEVEL_WARNING,
			 "imc: using the built-in catalog: %s", origin->fallback.text);
		load_builtin(&load->catalog, pvr);
	}
	imc_catalog_prune(&load->catalog, pvr);
	log_units(&load->catalog);
}

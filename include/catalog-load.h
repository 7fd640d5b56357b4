/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Getting this machine's IMC catalog: from the flash, or else the built-in one. */
#pragma once

#include "hw/imc/catalog/catalog.h"
#include "lib/xz.h"

/* Large, and needs no clearing. */
struct catalog_load {
	struct timc_catalog catalog;
	struct imc_origin origin;
	_Alignas(16) uint8_t blob[IMC_CATALOG_SIZE_LIMIT];
	_Alignas(16) uint8_t xz_memory[XZ_MEMORY_SIZE];
};

/* Unless it is found, origin.fallback says why, starting with the layer. */
MUST_CHECK enum lookup catalog_load_flash(struct catalog_load *load, const struct flash *flash,
					  uint32_t pvr);

/*
 * Ends with a pruned catalog, whatever the flash holds, and logs where it came
 * from. Without a @flash, set origin.fallback first. Call after imc_init().
 */
void catalog_load(struct catalog_load *load, const struct flash *flash, uint32_t pvr);

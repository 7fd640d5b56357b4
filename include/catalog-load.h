/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Reading an IMC catalog out of the flash. */
#pragma once

#include "lib/xz.h"

#define CATALOG_BLOB_LIMIT (2 * MIB)

/* Working memory for catalog_load(), and its result. It is large, and needs no clearing. */
struct catalog_load {
	size_t size;
	uint32_t key; /* the key under which the catalog was found */
	unsigned int corrected_bits;
	_Alignas(16) uint8_t blob[CATALOG_BLOB_LIMIT];
	_Alignas(16) uint8_t xz_memory[XZ_MEMORY_SIZE];
};

/*
 * Unpacks the catalog for @key, or else the one for @second_choice if that is not 0. If it fails,
 * @why holds the reason, starting with the layer of the flash that is at fault.
 */
MUST_CHECK enum lookup catalog_load(struct catalog_load *load, const struct flash *flash,
				    uint32_t key, uint32_t second_choice, struct reason *why);

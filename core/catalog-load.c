// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Reads an IMC catalog through the layers of the flash: partition table, container and xz. */
#include "catalog-load.h"

#include "lib/ffs.h"
#include "lib/imcc.h"

enum lookup catalog_load(struct catalog_load *load, const struct flash *flash, uint32_t key,
			 uint32_t second_choice, struct reason *why)
{
	struct xz_job job = { .memory = load->xz_memory,
			      .output = load->blob,
			      .room = sizeof(load->blob) };
	struct partition partition;
	struct imcc_entry entry;
	enum lookup lookup;

	lookup = ffs_find(flash, IMCC_PARTITION, &partition, why);
	if (lookup != LOOKUP_FOUND)
		return lookup;
	if (!imcc_open(&partition, why))
		return LOOKUP_BROKEN;
	lookup = imcc_find(&partition, key, second_choice, &entry, why);
	if (lookup != LOOKUP_FOUND)
		return lookup;
	if (!imcc_unpack(&partition, &entry, &job, why))
		return LOOKUP_BROKEN;

	load->size = job.size;
	load->key = from_be32(entry.key);
	load->corrected_bits = partition.corrected;
	return LOOKUP_FOUND;
}

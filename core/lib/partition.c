// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Reads a partition's content, and applies its error-correcting code (ECC) if it has one. */
#include <string.h>

#include "lib/byte-order.h"
#include "lib/ecc.h"
#include "lib/partition.h"

#define BATCH_WORDS 32

struct partition partition_at(const struct flash *flash, uint64_t start, uint64_t stored,
			      bool has_ecc)
{
	return (struct partition){
		.flash = flash,
		.start = start,
		.size = has_ecc ? stored / ECC_STORED_SIZE * ECC_DATA_SIZE : stored,
		.has_ecc = has_ecc,
	};
}

/* Returns the position on the flash of the word at @offset in the content. */
static uint64_t place_of(const struct partition *partition, uint64_t offset)
{
	return partition->start +
	       (partition->has_ecc ? offset / ECC_DATA_SIZE * ECC_STORED_SIZE : offset);
}

void partition_skip(struct partition *partition, uint64_t size)
{
	partition->start = place_of(partition, size);
	partition->size -= size;
}

static void count_correction(struct partition *partition, uint64_t word_end)
{
	partition->corrected += word_end != partition->last_corrected_end;
	partition->last_corrected_end = word_end;
}

/* Reads and corrects @count words from @place, and packs their data at the front of @bytes. */
static bool read_words(struct partition *partition, uint64_t place, uint8_t *bytes, size_t count,
		       struct reason *why)
{
	if (!partition->flash->read(partition->flash, place, bytes, count * ECC_STORED_SIZE, why))
		return false;

	for (size_t i = 0; i < count; i++) {
		const uint8_t *stored = bytes + i * ECC_STORED_SIZE;
		uint64_t data = load_be(stored, ECC_DATA_SIZE);
		enum ecc_result result = ecc_correct(&data, stored[ECC_DATA_SIZE]);

		if (result == ECC_UNCORRECTABLE)
			return refuse(why,
				      "ECC: the word at 0x%lx is erased, or damaged beyond repair",
				      place + i * ECC_STORED_SIZE);
		if (result == ECC_CORRECTED)
			count_correction(partition, place + (i + 1) * ECC_STORED_SIZE);
		store_be(bytes + i * ECC_DATA_SIZE, ECC_DATA_SIZE, data);
	}
	return true;
}

bool partition_read(struct partition *partition, uint64_t offset, void *to, size_t size,
		    struct reason *why)
{
	uint8_t batch[BATCH_WORDS * ECC_STORED_SIZE], *next = to;

	if (offset > partition->size || size > partition->size - offset)
		return refuse(why, "flash: 0x%zx bytes at 0x%lx lie past the end, 0x%lx", size,
			      offset, partition->size);
	if (!partition->has_ecc)
		return partition->flash->read(partition->flash, place_of(partition, offset), to,
					      size, why);

	while (size) {
		size_t lead = offset % ECC_DATA_SIZE;
		size_t part = MINIMUM(size, BATCH_WORDS * ECC_DATA_SIZE - lead);
		size_t words = (lead + part + ECC_DATA_SIZE - 1) / ECC_DATA_SIZE;

		if (!read_words(partition, place_of(partition, offset), batch, words, why))
			return false;
		memcpy(next, batch + lead, part);
		next += part;
		offset += part;
		size -= part;
	}
	return true;
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Finds and unpacks a processor's catalog in the flash's container of catalogs (IMCC). */
#include "lib/imcc.h"

#include "lib/xz.h"

static bool read_header(struct partition *partition, struct imcc_header *header, struct reason *why)
{
	if (partition->size < IMCC_TABLE_SIZE)
		return refuse(why, "IMCC: %lu bytes are too few for the table", partition->size);
	return partition_read(partition, 0, header, sizeof(*header), why);
}

bool imcc_open(struct partition *partition, struct reason *why)
{
	struct imcc_header header;
	const char *where = ", which starts no signed container either";
	uint32_t tag;

	_Static_assert(SIGNED_HEADER_SIZE <= IMCC_TABLE_SIZE, "so it can be skipped");
	if (!read_header(partition, &header, why))
		return false;
	if (from_be32(header.tag) == SIGNED_HEADER_MAGIC) {
		where = " after the signed container's header";
		partition_skip(partition, SIGNED_HEADER_SIZE);
		if (!read_header(partition, &header, why))
			return false;
	}

	tag = from_be32(header.tag);
	if (tag != IMCC_TAG && tag != IMCC_OLD_TAG)
		return refuse(why, "IMCC: bad tag 0x%08x%s", tag, where);
	if (from_be32(header.version) != IMCC_VERSION)
		return refuse(why, "IMCC: unknown version %u", from_be32(header.version));
	return true;
}

enum lookup imcc_read_entry(struct partition *partition, unsigned int index,
			    struct imcc_entry *entry, struct reason *why)
{
	if (index >= IMCC_ENTRY_LIMIT)
		return LOOKUP_ABSENT;
	if (!partition_read(partition, sizeof(struct imcc_header) + index * sizeof(*entry), entry,
			    sizeof(*entry), why))
		return LOOKUP_BROKEN;
	return entry->key || entry->offset || entry->size ? LOOKUP_FOUND : LOOKUP_ABSENT;
}

/* One pass looks for both keys, so that a bit that ECC corrects is counted only once. */
enum lookup imcc_find(struct partition *partition, uint32_t key, uint32_t second_choice,
		      struct imcc_entry *entry, struct reason *why)
{
	struct imcc_entry second = { 0 };
	unsigned int index = 0;
	enum lookup lookup;

	while ((lookup = imcc_read_entry(partition, index++, entry, why)) == LOOKUP_FOUND) {
		if (from_be32(entry->key) == key)
			return LOOKUP_FOUND;
		if (!second.key && from_be32(entry->key) == second_choice)
			second = *entry;
	}
	if (lookup == LOOKUP_BROKEN)
		return lookup;
	if (second.key) {
		*entry = second;
		return LOOKUP_FOUND;
	}

	if (second_choice)
		reason_set(why, "IMCC: there is no catalog for processor 0x%08x or 0x%08x", key,
			   second_choice);
	else
		reason_set(why, "IMCC: there is no catalog for processor 0x%08x", key);
	return LOOKUP_ABSENT;
}

bool imcc_unpack(struct partition *partition, const struct imcc_entry *entry, struct xz_job *job,
		 struct reason *why)
{
	uint64_t offset = from_be32(entry->offset), size = from_be32(entry->size);

	if (offset < IMCC_TABLE_SIZE || offset + size > partition->size)
		return refuse(
			why,
			"IMCC: the image, 0x%lx bytes at 0x%lx, is not between the table and the end, 0x%lx",
			size, offset, partition->size);
	if (size > IMCC_IMAGE_LIMIT)
		return refuse(why, "IMCC: an image of %lu bytes; the limit is %lu", size,
			      IMCC_IMAGE_LIMIT);
	return xz_unpack(partition, offset, size, job, why);
}

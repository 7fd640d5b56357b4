// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Finds a partition in a flash's partition table, which has IBM's FFS format. */
#include "lib/ffs.h"

#include <string.h>

#define ERASED_WORD 0xffffffff

uint32_t ffs_checksum(const void *words, size_t size)
{
	uint32_t sum = 0;

	for (size_t at = 0; at < size; at += sizeof(be32))
		sum ^= load_be((const char *)words + at, sizeof(be32));
	return sum;
}

static bool check_header(const struct ffs_header *header, uint64_t flash_size, struct reason *why)
{
	uint32_t count = from_be32(header->entry_count);
	uint32_t block_size = from_be32(header->block_size);

	if (from_be32(header->magic) != FFS_MAGIC)
		return refuse(why, "FFS: bad magic 0x%08x", from_be32(header->magic));
	if (ffs_checksum(header, sizeof(*header)))
		return refuse(why, "FFS: the header's checksum is wrong");
	if (from_be32(header->version) != FFS_VERSION)
		return refuse(why, "FFS: unknown version %u", from_be32(header->version));
	if (from_be32(header->entry_size) != sizeof(struct ffs_entry))
		return refuse(why, "FFS: entries of %u bytes", from_be32(header->entry_size));
	if (__builtin_popcount(block_size) != 1)
		return refuse(why, "FFS: blocks of %u bytes", block_size);
	if (count > FFS_ENTRY_LIMIT)
		return refuse(why, "FFS: %u entries; the limit is %u", count, FFS_ENTRY_LIMIT);
	if (sizeof(*header) + count * sizeof(struct ffs_entry) > flash_size)
		return refuse(why, "FFS: the table runs past the flash's end");
	return true;
}

static bool open_entry(const struct flash *flash, const struct ffs_entry *entry,
		       uint64_t block_size, struct partition *partition, struct reason *why)
{
	uint64_t start = from_be32(entry->first_block) * block_size;
	uint64_t stored = from_be32(entry->blocks) * block_size;

	if (ffs_checksum(entry, sizeof(*entry)))
		return refuse(why, "FFS: the checksum of the entry %s is wrong", entry->name);
	if (start > flash->size || stored > flash->size - start)
		return refuse(why,
			      "FFS: %s, 0x%lx bytes at 0x%lx, runs past the flash's end, 0x%lx",
			      entry->name, stored, start, flash->size);

	*partition =
		partition_at(flash, start, stored, from_be32(entry->integrity) & FFS_INTEGRITY_ECC);
	return true;
}

/* Only the names of other entries are read, so damage to the rest of them does no harm. */
static enum lookup find_entry(struct partition *table, uint32_t count, const char *name,
			      struct ffs_entry *entry, struct reason *why)
{
	for (uint32_t i = 0; i < count; i++) {
		uint64_t at = sizeof(struct ffs_header) + i * sizeof(*entry);

		if (!partition_read(table, at, entry->name, sizeof(entry->name), why))
			return LOOKUP_BROKEN;
		if (strncmp(entry->name, name, sizeof(entry->name)) != 0)
			continue;
		if (!partition_read(table, at + sizeof(entry->name),
				    (char *)entry + sizeof(entry->name),
				    sizeof(*entry) - sizeof(entry->name), why))
			return LOOKUP_BROKEN;
		return LOOKUP_FOUND;
	}
	reason_set(why, "FFS: there is no %s partition", name);
	return LOOKUP_ABSENT;
}

enum lookup ffs_find(const struct flash *flash, const char *name, struct partition *partition,
		     struct reason *why)
{
	struct partition table = partition_at(flash, 0, flash->size, false);
	struct ffs_header header;
	struct ffs_entry entry;
	enum lookup lookup;

	if (!partition_read(&table, 0, &header, sizeof(header), why))
		return LOOKUP_BROKEN;
	if (from_be32(header.magic) == ERASED_WORD) {
		reason_set(why, "FFS: the flash is blank");
		return LOOKUP_ABSENT;
	}
	if (!check_header(&header, flash->size, why))
		return LOOKUP_BROKEN;

	lookup = find_entry(&table, from_be32(header.entry_count), name, &entry, why);
	if (lookup == LOOKUP_FOUND &&
	    !open_entry(flash, &entry, from_be32(header.block_size), partition, why))
		return LOOKUP_BROKEN;
	return lookup;
}

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* FFS is IBM's format for the partition table at the start of a flash. */
#pragma once

#include "byte-order.h"
#include "partition.h"

#define FFS_MAGIC	0x50415254 /* "PART" */
#define FFS_VERSION	1
#define FFS_ENTRY_LIMIT 1024

#define FFS_NO_PARENT	  0xffffffff
#define FFS_TYPE_DATA	  1
#define FFS_TYPE_TABLE	  3
#define FFS_INTEGRITY_ECC 0x8000

struct ffs_header {
	be32 magic;
	be32 version;
	be32 table_blocks;
	be32 entry_size;
	be32 entry_count;
	be32 block_size;
	be32 block_count;
	be32 reserved[4];
	be32 checksum;
};

struct ffs_entry {
	char name[16];
	be32 first_block;
	be32 blocks;
	be32 parent;
	be32 id;
	be32 type;
	be32 flags;
	be32 bytes_used; /* unreliable in real images */
	be32 reserved[4];
	be32 integrity; /* in the low half */
	be32 unused[15];
	be32 checksum;
};

_Static_assert(sizeof(struct ffs_header) == 48, "as on the flash");
_Static_assert(sizeof(struct ffs_entry) == 128, "as on the flash");

/* Returns the XOR of all words, which is 0 for a valid header or entry. */
uint32_t ffs_checksum(const void *words, size_t size);

/* Finds the partition called @name. If it is absent or broken, @why holds the reason. */
MUST_CHECK enum lookup ffs_find(const struct flash *flash, const char *name,
				struct partition *partition, struct reason *why);

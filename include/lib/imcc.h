/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * IMCC, the container of IMC (in-memory collection) catalogs on the flash. It holds a table, and an
 * xz image for each processor.
 */
#pragma once

#include "bits.h"
#include "byte-order.h"
#include "partition.h"

#define IMCC_PARTITION "IMA_CATALOG"

/* A secure-boot header may come first. We skip it, and verify nothing. */
#define SIGNED_HEADER_MAGIC 0x17082011
#define SIGNED_HEADER_SIZE  4096

#define IMCC_TAG	 0x494d4343 /* "IMCC" */
#define IMCC_OLD_TAG	 0x494d4143 /* "IMAC", until August 2017 */
#define IMCC_VERSION	 1
#define IMCC_TABLE_SIZE	 4096
#define IMCC_ENTRY_LIMIT 340
#define IMCC_IMAGE_LIMIT (2 * MIB)

/* A key is the processor and its major revision, from the processor version register (PVR). */
#define IMCC_KEY(pvr) ((pvr)&0xffff0f00)

struct imcc_header {
	be32 tag;
	be32 version;
};

/* An entry of all zeros ends the table. */
struct imcc_entry {
	be32 key;
	be32 offset; /* from the header */
	be32 size; /* with any padding */
};

/* Checks the header, and leaves the partition starting at it. */
MUST_CHECK bool imcc_open(struct partition *partition, struct reason *why);

/* Reads one entry of the table. Past the table's end, it returns LOOKUP_ABSENT. */
MUST_CHECK enum lookup imcc_read_entry(struct partition *partition, unsigned int index,
				       struct imcc_entry *entry, struct reason *why);

/* Finds the entry for @key, or else the one for @second_choice, unless that is 0. */
MUST_CHECK enum lookup imcc_find(struct partition *partition, uint32_t key, uint32_t second_choice,
				 struct imcc_entry *entry, struct reason *why);

struct xz_job;

MUST_CHECK bool imcc_unpack(struct partition *partition, const struct imcc_entry *entry,
			    struct xz_job *job, struct reason *why);

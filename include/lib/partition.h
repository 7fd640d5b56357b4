/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Reads a flash, or anything else that holds the same bytes, such as a file. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "reason.h"

/* A flash can only be read. */
struct flash {
	uint64_t size;
	/* This is called only for ranges that lie within the size. */
	bool (*read)(const struct flash *flash, uint64_t offset, void *to, size_t size,
		     struct reason *why);
	const void *context;
};

/* A partition's content. Its sizes and offsets leave out the error-correcting (ECC) bytes. */
struct partition {
	const struct flash *flash;
	uint64_t start;
	uint64_t size;
	bool has_ecc;
	unsigned int corrected; /* bits, in what was read so far */
	uint64_t last_corrected_end; /* on the flash; reads may share a word */
};

enum lookup {
	LOOKUP_FOUND,
	LOOKUP_ABSENT, /* nothing is wrong, but it is not there */
	LOOKUP_BROKEN,
};

/* Describes a partition that takes @stored bytes from @start. The flash must hold them all. */
struct partition partition_at(const struct flash *flash, uint64_t start, uint64_t stored,
			      bool has_ecc);

/* Drops the first @size bytes. @size must be a multiple of 8, and within the partition's size. */
void partition_skip(struct partition *partition, uint64_t size);

MUST_CHECK bool partition_read(struct partition *partition, uint64_t offset, void *to, size_t size,
			       struct reason *why);

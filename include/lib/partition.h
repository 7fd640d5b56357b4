/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Reading a flash, or anything else that holds the same bytes. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "reason.h"

/* There is no way to write one. */
struct flash {
	uint64_t size;
	/* Asked only for ranges within the size. */
	bool (*read)(const struct flash *flash, uint64_t offset, void *to, size_t size,
		     struct reason *why);
	const void *context;
};

/* The content of a partition: sizes and offsets in it leave out ECC bytes. */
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

/* @stored is the size on the flash, which must hold all of it. */
struct partition partition_at(const struct flash *flash, uint64_t start, uint64_t stored,
			      bool has_ecc);

/* Drops the first @size bytes: a multiple of 8, and at most all of them. */
void partition_skip(struct partition *partition, uint64_t size);

MUST_CHECK bool partition_read(struct partition *partition, uint64_t offset, void *to, size_t size,
			       struct reason *why);

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Unpacking an xz stream from a partition, with Debian's liblzma. */
#pragma once

#include "bits.h"
#include "partition.h"

/* Level 9 claims 64 MiB, but touches only as much as it unpacks. */
#define XZ_DICTIONARY_LIMIT (64 * MIB)
#define XZ_MEMORY_SIZE	    (XZ_DICTIONARY_LIMIT + 16 * MIB)

struct xz_job {
	void *memory; /* XZ_MEMORY_SIZE bytes to work in, 16-byte aligned */
	void *output;
	size_t room;
	size_t size; /* the result */
};

/*
 * Stops at the stream's end, so padding is not read. In the firmware this is
 * for boot only: liblzma uses the vector registers.
 */
MUST_CHECK bool xz_unpack(struct partition *partition, uint64_t offset, uint64_t size,
			  struct xz_job *job, struct reason *why);

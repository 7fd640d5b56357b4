/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Unpacks an xz stream from a partition, with Debian's liblzma. */
#pragma once

#include "bits.h"
#include "partition.h"

/* xz -9 asks for a dictionary of 64 MiB, but touches only as much of it as it unpacks. */
#define XZ_DICTIONARY_LIMIT (64 * MIB)
#define XZ_MEMORY_SIZE	    (XZ_DICTIONARY_LIMIT + 16 * MIB)

struct xz_job {
	void *memory; /* XZ_MEMORY_SIZE bytes to work in, 16-byte aligned */
	void *output;
	size_t room;
	size_t size; /* the result */
};

/*
 * Unpacks the stream at @offset. It stops at the stream's end, so padding is not read. The firmware
 * may call it only during boot, because liblzma uses the vector registers.
 */
MUST_CHECK bool xz_unpack(struct partition *partition, uint64_t offset, uint64_t size,
			  struct xz_job *job, struct reason *why);

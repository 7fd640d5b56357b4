// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Feeds liblzma from a partition, and lends it memory in place of a heap. */
#include "lib/xz.h"

#include <lzma.h>

#include "lib/ecc.h"

#define CHUNK_SIZE	 256
#define DECODER_OVERHEAD MIB

struct arena {
	char *next;
	size_t left;
};

static void *borrow(void *opaque, size_t count, size_t size)
{
	struct arena *arena = opaque;
	void *block = arena->next;

	if (__builtin_mul_overflow(count, size, &size) || size > arena->left)
		return NULL;
	size = ALIGN_UP(size, 16);
	arena->next += size;
	arena->left -= size;
	return block;
}

/* There is nothing to free, since the whole arena is discarded at the end. */
static void give_back(void *opaque, void *block)
{
	(void)opaque;
	(void)block;
}

static bool explain(lzma_ret result, const lzma_stream *stream, const struct xz_job *job,
		    struct reason *why)
{
	switch (result) {
	case LZMA_FORMAT_ERROR:
		return refuse(why, "xz: not an xz stream");
	case LZMA_OPTIONS_ERROR:
		return refuse(why, "xz: the stream uses options that we lack");
	case LZMA_MEM_ERROR:
	case LZMA_MEMLIMIT_ERROR:
		return refuse(why, "xz: it needs a dictionary of more than %lu MiB",
			      XZ_DICTIONARY_LIMIT / MIB);
	case LZMA_BUF_ERROR:
		if (!stream->avail_out && stream->avail_in)
			return refuse(why, "xz: it unpacks to more than the limit of %zu bytes",
				      job->room);
		return refuse(why, "xz: the stream is cut short");
	default:
		return refuse(why, "xz: the data is corrupt, near byte %lu", stream->total_in);
	}
}

/*
 * Reads the next chunk of input. It may reach past the stream's end, where bad ECC must not matter,
 * so a failed read is tried again with a single word.
 */
static bool refill(lzma_stream *stream, uint8_t *chunk, struct partition *partition,
		   uint64_t offset, uint64_t left, struct reason *why)
{
	struct partition before = *partition;

	stream->next_in = chunk;
	stream->avail_in = MINIMUM(left, CHUNK_SIZE - offset % ECC_DATA_SIZE);
	if (partition_read(partition, offset, chunk, stream->avail_in, why))
		return true;

	*partition = before;
	stream->avail_in = MINIMUM(left, ECC_DATA_SIZE - offset % ECC_DATA_SIZE);
	return partition->has_ecc &&
	       partition_read(partition, offset, chunk, stream->avail_in, why);
}

bool xz_unpack(struct partition *partition, uint64_t offset, uint64_t size, struct xz_job *job,
	       struct reason *why)
{
	struct arena arena = { job->memory, XZ_MEMORY_SIZE };
	lzma_allocator allocator = { borrow, give_back, &arena };
	lzma_stream stream = { .allocator = &allocator,
			       .next_out = job->output,
			       .avail_out = job->room };
	lzma_ret result = lzma_stream_decoder(&stream, XZ_DICTIONARY_LIMIT + DECODER_OVERHEAD, 0);
	uint8_t chunk[CHUNK_SIZE];

	/* liblzma ends this loop with LZMA_BUF_ERROR after two calls without progress. */
	while (result == LZMA_OK) {
		uint64_t done = stream.total_in;

		if (!stream.avail_in && done < size &&
		    !refill(&stream, chunk, partition, offset + done, size - done, why))
			return false;
		result = lzma_code(&stream, LZMA_RUN);
	}
	job->size = stream.total_out;
	return result == LZMA_STREAM_END || explain(result, &stream, job, why);
}

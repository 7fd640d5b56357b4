// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The FFS table. Input: a byte that says whether to mend checksums, a flash. */
#include "fuzz.h"
#include "lib/ffs.h"
#include "lib/imcc.h"
#include "pack.h"

/* The format's numbers, stated afresh. */
#define HEADER 48
#define ENTRY  128

static uint64_t word(const uint8_t *record, size_t index)
{
	return load_be(record + 4 * index, 4);
}

static uint32_t sum(const uint8_t *record, size_t size)
{
	uint32_t total = 0;

	for (size_t i = 0; i < size / 4; i++)
		total ^= word(record, i);
	return total;
}

static void mend_checksums(uint8_t *bytes, size_t size)
{
	for (size_t at = 0, length = HEADER; at + length <= size; at += length, length = ENTRY)
		store_be(bytes + at + length - 4, 4, sum(bytes + at, length - 4));
}

/* A second reader of the table. False if it offers no sound partition. */
static bool expect(const uint8_t *bytes, size_t size, struct partition *found)
{
	uint64_t block, count;

	if (size < HEADER || memcmp(bytes, "PART\0\0\0\1", 8) != 0 || sum(bytes, HEADER) ||
	    word(bytes, 3) != ENTRY)
		return false;
	count = word(bytes, 4);
	block = word(bytes, 5);
	if (!block || block & (block - 1) || count > FFS_ENTRY_LIMIT ||
	    HEADER + count * ENTRY > size)
		return false;

	for (const uint8_t *entry = bytes + HEADER; count--; entry += ENTRY) {
		uint64_t stored = word(entry, 5) * block;

		if (memcmp(entry, IMCC_PARTITION, sizeof(IMCC_PARTITION)) != 0)
			continue;
		found->start = word(entry, 4) * block;
		found->has_ecc = word(entry, 15) & 0x8000;
		found->size = found->has_ecc ? stored / 9 * 8 : stored;
		return !sum(entry, ENTRY) && found->start + stored <= size;
	}
	return false;
}

void fuzz_one(struct input *input)
{
	bool mend = take(input, 1);
	uint8_t *bytes = exact_copy(input->bytes, input->size), last;
	struct flash flash = flash_of(bytes, input->size);
	struct partition got, expected = { 0 };
	struct reason why = { "" };
	bool found;

	if (mend)
		mend_checksums(bytes, input->size);
	found = ffs_find(&flash, IMCC_PARTITION, &got, &why) == LOOKUP_FOUND;
	REQUIRE(found == expect(bytes, input->size, &expected));
	if (found) {
		REQUIRE(got.start == expected.start && got.size == expected.size &&
			got.has_ecc == expected.has_ecc);
		REQUIRE(!partition_read(&got, got.size, &last, 1, &why));
		REQUIRE(partition_read(&got, got.size - 1, &last, 1, &why) || got.has_ecc ||
			!got.size);
	} else {
		require_reason(&why);
	}
	free(bytes);
}

void make_seeds(void)
{
	for (int with_ecc = 0; with_ecc < 2; with_ecc++) {
		g_autoptr(GByteArray) nothing = g_byte_array_new();
		g_autoptr(GByteArray) flash = pack_flash(nothing, with_ecc);

		/* Smaller blocks make the same table fit a short input. */
		((struct ffs_header *)flash->data)->block_size = to_be32(8);
		save_seed("\1", 1, flash->data, 1024);
	}
}

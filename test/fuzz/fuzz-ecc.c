// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * ECC, through partition_read(). Input: a range to read, the bits to flip, and
 * the content. No word gets more than two flips, so each outcome is known.
 */
#include "fuzz.h"
#include "lib/ecc.h"
#include "pack.h"

#define FLIPS	   4
#define WORD_LIMIT 256

struct read {
	uint64_t skip;
	uint64_t offset;
	size_t size;
};

static void damage(GByteArray *stored, const uint16_t *bits, uint8_t *flips)
{
	g_autofree uint8_t *sound = exact_copy(stored->data, stored->len);

	for (int i = 0; i < FLIPS; i++) {
		size_t byte = bits[i] / 8, word = byte / ECC_STORED_SIZE;
		uint8_t mask = 1 << bits[i] % 8;

		if (byte < stored->len && flips[word] < 2 &&
		    !((stored->data[byte] ^ sound[byte]) & mask)) {
			stored->data[byte] ^= mask;
			flips[word]++;
		}
	}
}

static void check_read(struct partition partition, struct read read, const GByteArray *content,
		       const uint8_t *flips)
{
	g_autofree uint8_t *got = malloc(read.size);
	uint64_t start = read.skip + read.offset;
	bool readable = (__uint128_t)read.skip + read.offset + read.size <= content->len;
	struct reason why = { "" };
	unsigned int corrected = 0;

	for (size_t word = start / 8; readable && read.size && word * 8 < start + read.size;
	     word++) {
		readable = flips[word] < 2;
		corrected += flips[word];
	}

	partition_skip(&partition, read.skip);
	REQUIRE(partition_read(&partition, read.offset, got, read.size, &why) == readable);
	if (!readable) {
		require_reason(&why);
		return;
	}
	REQUIRE(!read.size || !memcmp(got, content->data + start, read.size));
	REQUIRE(partition.corrected == corrected);
}

/* Whatever a word holds, what is accepted is within one bit of a sound one. */
static void check_any_word(uint64_t stored, uint8_t check)
{
	uint64_t data = stored;
	enum ecc_result result = ecc_correct(&data, check);
	int distance = __builtin_popcountl(data ^ stored) +
		       __builtin_popcount(ecc_check_byte(data) ^ check);

	if (result == ECC_UNCORRECTABLE)
		REQUIRE(data == stored && distance > 1);
	else
		REQUIRE(distance == (result == ECC_CORRECTED));
}

void fuzz_one(struct input *input)
{
	g_autoptr(GByteArray) content = g_byte_array_new();
	g_autoptr(GByteArray) stored = NULL;
	uint8_t flips[WORD_LIMIT] = { 0 };
	uint16_t bits[FLIPS];
	struct flash flash;
	struct read read;

	read.skip = take(input, 1) * ECC_DATA_SIZE;
	read.offset = (int16_t)take(input, 2);
	read.size = take(input, 2) % 4096;
	for (int i = 0; i < FLIPS; i++)
		bits[i] = take(input, 2);

	g_byte_array_append(content, input->bytes, MIN(input->size, WORD_LIMIT * ECC_DATA_SIZE));
	pack_pad(content, ALIGN_UP(content->len, ECC_DATA_SIZE));
	read.skip = MIN(read.skip, content->len);
	stored = pack_ecc(content);
	damage(stored, bits, flips);
	flash = flash_of(stored->data, stored->len);
	check_read(partition_at(&flash, 0, flash.size, true), read, content, flips);

	if (input->size >= ECC_STORED_SIZE)
		check_any_word(load_be(input->bytes, ECC_DATA_SIZE), input->bytes[ECC_DATA_SIZE]);
}

void make_seeds(void)
{
	/* 515 bytes at 8 + 3, with flips in different words, then in the same. */
	static const uint8_t heads[][13] = {
		{ 1, 0, 3, 2, 3, 0, 80, 1, 0, 9, 9, 255, 255 },
		{ 1, 0, 3, 2, 3, 0, 80, 0, 81, 255, 255, 255, 255 },
	};
	uint8_t content[600];

	for (size_t i = 0; i < sizeof(content); i++)
		content[i] = i * 37;
	for (size_t i = 0; i < ARRAY_SIZE(heads); i++)
		save_seed(heads[i], sizeof(*heads), content, sizeof(content));
}

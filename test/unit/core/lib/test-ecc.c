// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The flash's error-correcting code. */
#include "lib/ecc.h"
#include "unit.h"

static const struct {
	uint64_t data;
	uint8_t check;
} words[] = {
	{ 0, 0x00 },
	{ 1, 0xc1 },
	{ 0x0123456789abcdef, 0xdd },
	{ UINT64_MAX, 0x00 },
};

/* Bits 64 to 71 are the check byte's. */
static void flip(uint64_t *data, uint8_t *check, int bit)
{
	if (bit < 64)
		*data ^= 1ul << bit;
	else
		*check ^= 1 << (bit - 64);
}

TEST(known_words_have_their_known_check_bytes)
{
	for_each_item(word, words) {
		uint64_t data = word->data;

		assert_int_equal(ecc_check_byte(data), word->check);
		assert_int_equal(ecc_correct(&data, word->check), ECC_GOOD);
	}
}

TEST(every_single_flip_is_corrected_and_every_double_flip_refused)
{
	for_each_item(word, words) {
		for (int first = 0; first < 72; first++) {
			for (int second = first; second < 72; second++) {
				uint64_t data = word->data;
				uint8_t check = word->check;

				flip(&data, &check, first);
				if (second != first)
					flip(&data, &check, second);
				assert_int_equal(ecc_correct(&data, check),
						 second == first ? ECC_CORRECTED
								 : ECC_UNCORRECTABLE);
				assert_true(second != first || data == word->data);
			}
		}
	}
}

TEST(erased_flash_is_refused)
{
	assert_int_equal(ecc_correct(&(uint64_t){ UINT64_MAX }, 0xff), ECC_UNCORRECTABLE);
}

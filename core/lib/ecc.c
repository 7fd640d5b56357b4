// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The flash's error-correcting code (ECC) corrects one flipped bit in a word, and detects two. */
#include "lib/ecc.h"

/* Check bit 0 is the parity of these data bits. For each next one, the mask rotates left by 8. */
#define COVERED 0x0000e8423c0f99fful

uint8_t ecc_check_byte(uint64_t data)
{
	uint64_t covered = COVERED;
	uint8_t check = 0;

	for (int bit = 0; bit < 8; bit++) {
		check |= __builtin_parityl(data & covered) << bit;
		covered = covered << 8 | covered >> 56;
	}
	return check;
}

enum ecc_result ecc_correct(uint64_t *data, uint8_t stored_check)
{
	uint8_t syndrome = stored_check ^ ecc_check_byte(*data);

	if (!syndrome)
		return ECC_GOOD;
	if (__builtin_popcount(syndrome) == 1)
		return ECC_CORRECTED; /* the flipped bit is in the check byte */

	for (uint64_t bit = 1; bit; bit <<= 1) {
		if (ecc_check_byte(bit) == syndrome) {
			*data ^= bit;
			return ECC_CORRECTED;
		}
	}
	return ECC_UNCORRECTABLE;
}

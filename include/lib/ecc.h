/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The flash's error-correcting code (ECC), which stores a check byte after every 8 bytes. */
#pragma once

#include <stdint.h>

#define ECC_DATA_SIZE	8
#define ECC_STORED_SIZE 9

enum ecc_result {
	ECC_GOOD,
	ECC_CORRECTED,
	ECC_UNCORRECTABLE
};

/* @data is the 8 bytes as a big-endian number. */
uint8_t ecc_check_byte(uint64_t data);
enum ecc_result ecc_correct(uint64_t *data, uint8_t stored_check);

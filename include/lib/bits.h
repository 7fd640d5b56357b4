/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Register fields, numbered as in IBM's manuals: bit 0 is the highest. */
#pragma once

#include <stdint.h>

#define IBM_BIT(n)	      ((uint64_t)0x8000000000000000 >> (n))
#define IBM_BITS(first, last) ((IBM_BIT(first) - IBM_BIT(last)) | IBM_BIT(first))

#define FIELD_GET(mask, word)  (((word) & (mask)) >> __builtin_ctzl(mask))
#define FIELD_PUT(mask, value) (((uint64_t)(value) << __builtin_ctzl(mask)) & (mask))

#define ALIGN_DOWN(n, unit) ((n) & ~((uint64_t)(unit)-1))
#define ALIGN_UP(n, unit)   ALIGN_DOWN((n) + (unit)-1, unit)

#define KIB 1024ul
#define MIB (1024 * KIB)

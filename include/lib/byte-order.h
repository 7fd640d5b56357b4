/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Big-endian values. Their types let the sparse checker catch a missing conversion. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __CHECKER__
#define BITWISE __attribute__((bitwise))
#define FORCE	__attribute__((force))
#else
#define BITWISE
#define FORCE
#endif

#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define SWAP_IF_LITTLE(bits, value) __builtin_bswap##bits(value)
#define SWAP_IF_BIG(bits, value)    (value)
#else
#define SWAP_IF_LITTLE(bits, value) (value)
#define SWAP_IF_BIG(bits, value)    __builtin_bswap##bits(value)
#endif

typedef uint16_t BITWISE be16;
typedef uint32_t BITWISE be32;
typedef uint64_t BITWISE be64;

static inline be16 to_be16(uint16_t value)
{
	return (FORCE be16)SWAP_IF_LITTLE(16, value);
}

static inline be32 to_be32(uint32_t value)
{
	return (FORCE be32)SWAP_IF_LITTLE(32, value);
}

static inline be64 to_be64(uint64_t value)
{
	return (FORCE be64)SWAP_IF_LITTLE(64, value);
}

static inline uint16_t from_be16(be16 value)
{
	return SWAP_IF_LITTLE(16, (FORCE uint16_t)value);
}

static inline uint32_t from_be32(be32 value)
{
	return SWAP_IF_LITTLE(32, (FORCE uint32_t)value);
}

static inline uint64_t from_be64(be64 value)
{
	return SWAP_IF_LITTLE(64, (FORCE uint64_t)value);
}

static inline void be64_increment(be64 *counter)
{
	/* This hides where the address came from, or GCC would work it out twice. */
	asm("" : "+r"(counter));
	*counter = to_be64(from_be64(*counter) + 1);
}

/* These load and store a number of 1 to 8 bytes, at any alignment. */
static inline uint64_t load_be(const void *from, size_t width)
{
	uint64_t value = 0;

	__builtin_memcpy(&value, from, width);
	return SWAP_IF_LITTLE(64, value) >> (64 - 8 * width);
}

static inline uint64_t load_le(const void *from, size_t width)
{
	uint64_t value = 0;

	__builtin_memcpy(&value, from, width);
	return SWAP_IF_BIG(64, value);
}

static inline void store_be(void *to, size_t width, uint64_t value)
{
	value = SWAP_IF_LITTLE(64, value << (64 - 8 * width));
	__builtin_memcpy(to, &value, width);
}

static inline void store_le(void *to, size_t width, uint64_t value)
{
	value = SWAP_IF_BIG(64, value);
	__builtin_memcpy(to, &value, width);
}

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Which addresses are RAM, and which of those are the OS's to use. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lib/reason.h"

#define RAM_RANGE_LIMIT	  32
#define RESERVATION_LIMIT 24 /* our own */

/* The loader's reservations, and the pieces into which they may cut the RAM. */
#define LOADER_RESERVATION_LIMIT 128
#define RAM_PIECE_LIMIT		 40

struct reservation {
	const char *name;
	uint64_t start;
	uint64_t size;
	bool by_loader;
};

/* Forgets all RAM and reservations. */
void memory_reset(void);

MUST_CHECK bool memory_add_ram(uint64_t start, uint64_t size, uint32_t chip_id, struct reason *why);

/*
 * Keeps a range that the loader reserved from the OS, and from ourselves. It
 * may overlap others or lie outside RAM. Add all RAM first, and make our own
 * reservations afterwards.
 */
MUST_CHECK bool memory_add_loader_reservation(uint64_t start, uint64_t size, struct reason *why);

/* Checks that the loader reserved no part of a range that we need for @use. */
MUST_CHECK bool memory_check_unreserved(const char *use, uint64_t start, uint64_t size,
					struct reason *why);

/* Keeps a range from the OS. Fails unless all of it was the OS's. */
MUST_CHECK bool memory_reserve(const char *name, uint64_t start, uint64_t size);

/*
 * Reserves the highest free block of @size, a power of two, aligned to that
 * size: in the chip's own RAM if it has room. Returns its address, or 0.
 */
uint64_t memory_claim(const char *name, uint64_t size, uint32_t chip_id);

/* Lists the loader's reservations, then ours. NULL past the last one. */
const struct reservation *memory_reservation(unsigned int index);

/* Is the whole range RAM, and none of it reserved? Takes constant time. */
bool memory_is_os_ram(uint64_t start, uint64_t size);

/*
 * Turns an address from the OS, real or in Linux's linear map, into a pointer.
 * NULL unless the whole buffer is the OS's RAM. It may be unaligned.
 */
void *os_buffer(uint64_t address, uint64_t size);

/* Learns the RAM from a tree that passed tree_check(). */
MUST_CHECK bool memory_read(const void *tree, struct reason *why);
/* Then learns what the same tree reserves. */
MUST_CHECK bool memory_read_reservations(const void *tree, struct reason *why);

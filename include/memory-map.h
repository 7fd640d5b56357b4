/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Which addresses are RAM, and which of those are the OS's to use. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lib/reason.h"

#define RAM_RANGE_LIMIT	  32
#define RESERVATION_LIMIT 24 /* how many the firmware itself can make */

/* Limits on the loader's reservations, and on the pieces into which they cut the RAM. */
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
 * Records a range that the loader reserved, so that neither the OS nor the firmware uses it. It may
 * overlap others or lie outside RAM. Add all RAM before this, and make the firmware's own
 * reservations after it.
 */
MUST_CHECK bool memory_add_loader_reservation(uint64_t start, uint64_t size, struct reason *why);

/* Checks that the loader reserved no part of a range that we need for @use. */
MUST_CHECK bool memory_check_unreserved(const char *use, uint64_t start, uint64_t size,
					struct reason *why);

/* Reserves a range for the firmware. It fails unless the whole range was the OS's RAM. */
MUST_CHECK bool memory_reserve(const char *name, uint64_t start, uint64_t size);

/*
 * Reserves the highest free block of @size, which is a power of two, aligned to that size. It
 * prefers the chip's own RAM. Returns the block's address, or 0 if there is no room.
 */
uint64_t memory_claim(const char *name, uint64_t size, uint32_t chip_id);

/* The same, for a block that lies between two addresses, in any chip's RAM. */
uint64_t memory_claim_between(const char *name, uint64_t size, uint64_t start, uint64_t end);

/* Returns a reservation by index, or NULL past the last. The loader's come before ours. */
const struct reservation *memory_reservation(unsigned int index);

/* Is the whole range RAM, and none of it reserved? Takes constant time. */
bool memory_is_os_ram(uint64_t start, uint64_t size);

/*
 * Turns an address from the OS, real or in Linux's linear map, into a pointer, which may be
 * unaligned. Returns NULL unless the whole buffer is the OS's RAM.
 */
void *os_buffer(uint64_t address, uint64_t size);

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The memory map. It changes only during boot, so it needs no lock. */
#include "memory-map.h"

#include <stddef.h>

#include "layout.h"
#include "lib/bits.h"
#include "processor.h"

/* No POWER processor has higher addresses, and sums of lower ones cannot overflow. */
#define ADDRESS_LIMIT (1ul << 56)

#define LINEAR_MAP_BASE 0xc000000000000000ul

struct range {
	uint64_t start;
	uint64_t end;
};

static struct {
	struct range range;
	uint32_t chip_id;
} ram[RAM_RANGE_LIMIT];
static unsigned int ram_count;

static struct reservation reservations[LOADER_RESERVATION_LIMIT + RESERVATION_LIMIT];
static unsigned int reservation_count, loader_count;

/*
 * The OS's RAM, as sorted ranges with neighbours merged. Unused entries start at the top of the
 * address space, so that a search can take a fixed number of steps.
 */
#define USABLE_LIMIT 64
static struct range usable[USABLE_LIMIT];
static unsigned int usable_count;

_Static_assert(RAM_RANGE_LIMIT <= RAM_PIECE_LIMIT &&
		       RAM_PIECE_LIMIT + RESERVATION_LIMIT <= USABLE_LIMIT,
	       "each of our reservations adds at most one usable range");

static const struct range unused = { UINT64_MAX, UINT64_MAX };

/* Returns the last usable range that starts at or below @address, or else the first range. */
static struct range *usable_near(uint64_t address)
{
	struct range *range = usable;

	for (unsigned int step = USABLE_LIMIT / 2; step; step /= 2)
		range += (size_t)step * (range[step].start <= address);
	return range;
}

static void insert_usable(uint64_t start, uint64_t end)
{
	unsigned int at = usable_count++;

	for (; at && usable[at - 1].start > start; at--)
		usable[at] = usable[at - 1];
	usable[at] = (struct range){ start, end };
}

/* Merges neighbours, and removes ranges that have shrunk to nothing. */
static void tidy_usable(void)
{
	unsigned int kept = 0;

	for (unsigned int i = 0; i < usable_count; i++) {
		if (kept && usable[kept - 1].end == usable[i].start)
			usable[kept - 1].end = usable[i].end;
		else if (usable[i].start != usable[i].end)
			usable[kept++] = usable[i];
	}
	usable_count = kept;
	while (kept < USABLE_LIMIT)
		usable[kept++] = unused;
}

void memory_reset(void)
{
	ram_count = reservation_count = loader_count = usable_count = 0;
	tidy_usable();
}

bool memory_add_ram(uint64_t start, uint64_t size, uint32_t chip_id, struct reason *why)
{
	if (!size)
		return true;
	if (start >= ADDRESS_LIMIT || size > ADDRESS_LIMIT - start)
		return refuse(why, "RAM at 0x%lx, 0x%lx long, leaves the address space", start,
			      size);
	if (ram_count == RAM_RANGE_LIMIT)
		return refuse(why, "more than %u ranges of RAM", RAM_RANGE_LIMIT);
	for (unsigned int i = 0; i < ram_count; i++)
		if (start < ram[i].range.end && ram[i].range.start < start + size)
			return refuse(why, "RAM at 0x%lx overlaps RAM at 0x%lx", start,
				      ram[i].range.start);

	ram[ram_count].range = (struct range){ start, start + size };
	ram[ram_count++].chip_id = chip_id;
	insert_usable(start, start + size);
	tidy_usable();
	return true;
}

bool memory_is_os_ram(uint64_t start, uint64_t size)
{
	const struct range *range = usable_near(start);

	return range->start <= start && start < range->end && size <= range->end - start;
}

/* Removes a range from the OS's RAM. Parts of it that are not in that RAM are ignored. */
static void remove_usable(uint64_t start, uint64_t end)
{
	for (unsigned int i = 0; i < usable_count; i++) {
		struct range old = usable[i];

		if (end <= old.start || old.end <= start)
			continue;
		/* Keep what lies below the range, which may be nothing. */
		usable[i].end = start > old.start ? start : old.start;
		if (end < old.end) {
			insert_usable(end, old.end);
			break;
		}
	}
	tidy_usable();
}

bool memory_add_loader_reservation(uint64_t start, uint64_t size, struct reason *why)
{
	if (!size)
		return true;
	if (size > UINT64_MAX - start)
		return refuse(why, "the reservation at 0x%lx, 0x%lx long, leaves the address space",
			      start, size);
	/* A loader often lists one range in several ways. */
	for (unsigned int i = 0; i < loader_count; i++)
		if (reservations[i].start == start && reservations[i].size == size)
			return true;
	if (loader_count == LOADER_RESERVATION_LIMIT)
		return refuse(why, "more than %u reservations", LOADER_RESERVATION_LIMIT);

	loader_count++;
	reservations[reservation_count++] = (struct reservation){ "loader", start, size, true };
	remove_usable(start, start + size);
	return usable_count <= RAM_PIECE_LIMIT ||
	       refuse(why, "reservations cut the RAM into more than %u pieces", RAM_PIECE_LIMIT);
}

bool memory_check_unreserved(const char *use, uint64_t start, uint64_t size, struct reason *why)
{
	for (unsigned int i = 0; i < loader_count; i++) {
		const struct reservation *kept = &reservations[i];

		if (start < kept->start + kept->size && kept->start < start + size)
			return refuse(why,
				      "the reservation at 0x%lx, 0x%lx long, "
				      "overlaps %s at 0x%lx to 0x%lx",
				      kept->start, kept->size, use, start, start + size - 1);
	}
	return true;
}

bool memory_reserve(const char *name, uint64_t start, uint64_t size)
{
	if (reservation_count - loader_count == RESERVATION_LIMIT || !size ||
	    !memory_is_os_ram(start, size))
		return false;

	reservations[reservation_count++] = (struct reservation){ name, start, size, false };
	remove_usable(start, start + size);
	return true;
}

/* Returns the highest free, aligned block of @size inside @within, or 0 if there is none. */
static uint64_t highest_block(struct range within, uint64_t size)
{
	for (unsigned int i = usable_count; i--;) {
		uint64_t start = usable[i].start > within.start ? usable[i].start : within.start;
		uint64_t end = usable[i].end < within.end ? usable[i].end : within.end;

		end = ALIGN_DOWN(end, size);
		if (end > start && end - start >= size)
			return end - size;
	}
	return 0;
}

uint64_t memory_claim_between(const char *name, uint64_t size, uint64_t start, uint64_t end)
{
	uint64_t block = highest_block((struct range){ start, end }, size);

	return block && memory_reserve(name, block, size) ? block : 0;
}

uint64_t memory_claim(const char *name, uint64_t size, uint32_t chip_id)
{
	/* The memory below SCRATCH_END is in use until the OS has started. */
	const struct range anywhere = { SCRATCH_END, ADDRESS_LIMIT };
	uint64_t block = 0;

	for (unsigned int i = 0; i < ram_count; i++) {
		uint64_t found = highest_block(ram[i].range, size);

		if (ram[i].chip_id == chip_id && found >= anywhere.start && found > block)
			block = found;
	}
	if (!block)
		block = highest_block(anywhere, size);
	return block && memory_reserve(name, block, size) ? block : 0;
}

const struct reservation *memory_reservation(unsigned int index)
{
	return index < reservation_count ? &reservations[index] : NULL;
}

void *os_buffer(uint64_t address, uint64_t size)
{
	if (address >= LINEAR_MAP_BASE)
		address -= LINEAR_MAP_BASE;
	if (!address || !memory_is_os_ram(address, size))
		return NULL;
	return real_pointer(address);
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Each range of RAM is a host mapping, with a guard after it. */
#include "fake-ram.h"

#include <stdatomic.h>
#include <sys/mman.h>

#include "checkstop.h"
#include "lib/bits.h"
#include "lib/byte-order.h"

#define GUARD_SIZE (64 * KIB)

static struct range {
	uint64_t start;
	uint64_t size;
	char *bytes;
} ranges[256], reserved[128];
static size_t range_count, reserved_count;
static atomic_ulong pointers_taken;

void fake_ram_reset(void)
{
	for (size_t i = 0; i < range_count; i++)
		if (ranges[i].bytes)
			munmap(ranges[i].bytes, ranges[i].size + GUARD_SIZE);
	range_count = reserved_count = 0;
	pointers_taken = 0;
}

void fake_ram_add(uint64_t start, uint64_t size)
{
	if (range_count == ARRAY_SIZE(ranges))
		checkstop("more than %zu ranges of RAM", ARRAY_SIZE(ranges));
	ranges[range_count++] = (struct range){ start, size, NULL };
}

/* A range is mapped on first use, since qemu-user takes long over a large mapping. */
static char *bytes_of(struct range *range)
{
	if (range->bytes)
		return range->bytes;
	range->bytes = mmap(NULL, range->size + GUARD_SIZE, PROT_NONE,
			    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	if (range->bytes == MAP_FAILED ||
	    mprotect(range->bytes, range->size, PROT_READ | PROT_WRITE))
		checkstop("the host has no room for RAM at 0x%lx", range->start);
	return range->bytes;
}

void fake_ram_reserve(uint64_t start, uint64_t size)
{
	if (reserved_count == ARRAY_SIZE(reserved))
		checkstop("more than %zu reserved ranges", ARRAY_SIZE(reserved));
	reserved[reserved_count++] = (struct range){ start, size, NULL };
}

bool fake_ram_is_the_oss(uint64_t start, uint64_t size)
{
	for (size_t i = 0; i < reserved_count; i++)
		if (start - reserved[i].start < reserved[i].size ||
		    reserved[i].start - start < size)
			return false;
	for (size_t i = 0; i < range_count; i++)
		if (size <= ranges[i].size && start - ranges[i].start <= ranges[i].size - size)
			return true;
	return false;
}

static void *locate(uint64_t address)
{
	for (size_t i = 0; i < range_count; i++)
		if (address - ranges[i].start < ranges[i].size)
			return bytes_of(&ranges[i]) + (address - ranges[i].start);
	checkstop("0x%lx is not RAM", address);
}

void *real_pointer(uint64_t address)
{
	atomic_fetch_add_explicit(&pointers_taken, 1, memory_order_relaxed);
	return locate(address);
}

unsigned long fake_ram_pointers_taken(void)
{
	return pointers_taken;
}

uint64_t fake_ram_load(uint64_t address)
{
	return load_be(locate(address), sizeof(be64));
}

void fake_ram_store(uint64_t address, uint64_t value)
{
	store_be(locate(address), sizeof(be64), value);
}

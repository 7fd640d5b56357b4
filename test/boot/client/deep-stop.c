// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Counts on core 5 of a POWER9 before and after deep stops, with each layout of the restore tables
 * in HOMER. It runs on any firmware that has a HOMER in RAM, with six cores of one thread.
 */
#include "client.h"
#include "registers.h"

#define PIR  20 /* the second core of the second quad, which has two */
#define RING 0x11000000ul

#define HV_INST	   0x698
#define SCALE	   512
#define SPIN_TURNS 0x100000ul

#define SPR_LDBAR   850
#define LDBAR_TRACE 0x4000000000000000ul

/* ESL without EC: the thread may lose state, but QEMU resumes it at the next instruction. */
#define PSSCR_ESL 0x200000

#define HOMER_SIZE   0x400000ul
#define NEST_VECTOR  0x1bfc18
#define QUAD_VERSION 0x10001c
#define QUAD_LIMIT   0x100068
#define CORE_TABLE   (0x240000 + 5 * 0x100)
#define QUAD_TABLES  0x120000

struct entry {
	uint32_t header, reg;
	uint64_t value;
};

static char *homer;

/* The model's microcode leaves its availability vector there. */
static void find_homer(void)
{
	for (uint64_t at = HOMER_SIZE; at < 0x80000000; at += HOMER_SIZE)
		if (big64(*(uint64_t *)(at + NEST_VECTOR)) == 0xffff8073f007e000)
			homer = (char *)at;
}

static void sleep_at(uint64_t level, uint64_t ticks)
{
	write_spr(SPR_LPCR, read_spr(SPR_LPCR) | LPCR_WAKE_ON_DEC);
	write_spr(SPR_DEC, ticks);
	write_spr(SPR_PSSCR, PSSCR_ESL | level);
	asm volatile("stop" : : : "memory");
}

static void spin(void)
{
	asm volatile("mtctr %0; bdnz ." : : "r"(SPIN_TURNS) : "ctr", "memory");
}

static bool counts_a_spin(void)
{
	volatile uint64_t *counter = (uint64_t *)(PAGE_OF(PIR) + HV_INST);
	uint64_t before = big64(*counter);

	opal(OPAL_IMC_COUNTERS_START, OPAL_IMC_COUNTERS_CORE, PIR);
	spin();
	opal(OPAL_IMC_COUNTERS_STOP, OPAL_IMC_COUNTERS_CORE, PIR);
	return (big64(*counter) - before) * SCALE - (SPIN_TURNS - SCALE) < SPIN_TURNS / 500 + SCALE;
}

static bool traces_a_spin(void)
{
	*(volatile uint64_t *)RING = 0;
	write_spr(SPR_LDBAR, LDBAR_TRACE | RING);
	opal(OPAL_IMC_COUNTERS_START, OPAL_IMC_COUNTERS_TRACE, PIR);
	spin();
	opal(OPAL_IMC_COUNTERS_STOP, OPAL_IMC_COUNTERS_TRACE, PIR);
	write_spr(SPR_LDBAR, 0);
	return *(volatile uint64_t *)RING;
}

static int64_t init(void)
{
	return opal(OPAL_IMC_COUNTERS_INIT, OPAL_IMC_COUNTERS_CORE, PAGE_OF(PIR), PIR)
		       ?: opal(OPAL_IMC_COUNTERS_INIT, OPAL_IMC_COUNTERS_TRACE, 0, PIR);
}

/* Empties a table, and gives it @count entries of another owner. */
static void fill(volatile struct entry *table, unsigned int count)
{
	for (unsigned int i = 0; i < 64; i++) {
		table[i].header = i < count ? big32(0xdeaddead) : 0;
		table[i].reg = i < count ? big32(0x0f000000 + i) : 0;
		table[i].value = i < count ? i : 0;
	}
}

/* How many entries follow the other owner's @count; -1 if one of those has changed. */
static int64_t added(const volatile struct entry *table, unsigned int count)
{
	int64_t found = 0;

	for (unsigned int i = 0; i < 64; i++) {
		if (i < count && (big32(table[i].reg) != 0x0f000000 + i || table[i].value != i))
			return -1;
		found += i >= count && (table[i].header || table[i].reg || table[i].value);
	}
	return found;
}

static void try_layout(const char *heading, uint32_t version, unsigned int limit, uint64_t stride)
{
	struct entry *core = (void *)(homer + CORE_TABLE);
	struct entry *quad = (void *)(homer + QUAD_TABLES + stride);

	print(heading);
	*(uint32_t *)(homer + QUAD_VERSION) = big32(version);
	*(uint32_t *)(homer + QUAD_LIMIT) = big32(limit);

	fill(core, 15);
	fill(quad, 0);
	expect("a core's full table fails INIT", init(), OPAL_HARDWARE);
	expect("a core's full table is not overrun", added(core, 15), 0);
	fill(core, 0);
	fill(quad, limit);
	expect("a quad's full table fails INIT", init(), OPAL_HARDWARE);
	expect("a quad's full table is not overrun", added(quad, limit), 0);

	fill(core, 13);
	fill(quad, limit - 1);
	expect("INIT succeeds twice with just enough room", init() ?: init(), OPAL_SUCCESS);
	expect("the core's table has two new entries", added(core, 13), 2);
	expect("the quad's table has one new entry", added(quad, limit - 1), 1);
	expect("the core counts before any stop", counts_a_spin(), true);
	sleep_at(5, 1000);
	expect("the core counts after stop5", counts_a_spin(), true);
	expect("the core traces after stop5", traces_a_spin(), true);
	sleep_at(11, 1000);
	expect("the core counts after stop11", counts_a_spin(), true);
}

static uint64_t neighbour_sleeps, finished;

static _Noreturn void conduct(void)
{
	find_homer();
	expect("there is a HOMER in RAM", !!homer, true);
	wait_until_parked(PIR - 4);
	wait_until_parked(PIR);
	opal(OPAL_START_CPU, PIR - 4, thread_entry);
	wait_for_count(&neighbour_sleeps, 1);
	sleep_at(0, 50000000);
	opal(OPAL_START_CPU, PIR, thread_entry);
	wait_for_count(&finished, 1);
	client_finish();
}

void client_thread(uint64_t pir)
{
	if (pir == 0)
		conduct();
	if (pir != PIR) {
		__atomic_add_fetch(&neighbour_sleeps, 1, __ATOMIC_RELEASE);
		for (;;)
			sleep_at(11, INT32_MAX);
	}
	try_layout("# The old layout\n", 2, 31, 0x1000);
	try_layout("# The new layout\n", 3, 20, 21 * sizeof(struct entry));
	__atomic_add_fetch(&finished, 1, __ATOMIC_RELEASE);
}

/* skiboot boots on whichever thread comes first, which may be one that the test needs. */
void client_main(void)
{
	if (own_pir() == 0)
		conduct();
	opal(OPAL_START_CPU, 0, thread_entry);
	opal(OPAL_RETURN_CPU);
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Calls REINIT_CPUS on skiboot while core 1 counts, and while a thread is stuck in a START of core
 * 0. It marks skiboot's XSCOM lock as held, which keeps the thread there, and perhaps the console's.
 */
#include "client.h"

#define CORE	    OPAL_IMC_COUNTERS_CORE
#define SECOND_CORE 4

/* The offsets of the two locks in skiboot. The second is 0 to leave the console alone. */
#define LOCKS ((volatile uint64_t *)0x0f000000)

#define HELD_BY_AN_ABSENT_THREAD ((1ul << 32) | 1)

#define SKIBOOT_QUIESCE 158
#define QUIESCE_HOLD	1
#define QUIESCE_RESUME	4

static uint64_t has_started, may_call;

/* Either thread may win skiboot's race to boot. */
static uint64_t other_thread(void)
{
	return own_pir() ^ SECOND_CORE;
}

static void set_lock(uint64_t offset, uint64_t value)
{
	if (offset)
		__atomic_store_n((uint64_t *)(handover.opal_base + offset), value,
				 __ATOMIC_SEQ_CST);
}

void client_thread(uint64_t pir)
{
	(void)pir;
	__atomic_store_n(&has_started, 1, __ATOMIC_SEQ_CST);
	wait_for_count(&may_call, 1);
	opal(OPAL_IMC_COUNTERS_START, CORE, 0);
}

/* QUIESCE fails if the thread stays in a call for a second. */
static bool is_stuck(void)
{
	int64_t result = opal(SKIBOOT_QUIESCE, QUIESCE_HOLD, other_thread());

	opal(SKIBOOT_QUIESCE, QUIESCE_RESUME, other_thread());
	return result != OPAL_SUCCESS;
}

void client_main(void)
{
	int64_t failed = opal(OPAL_IMC_COUNTERS_INIT, CORE, PAGE_OF(0), 0);

	failed |= opal(OPAL_IMC_COUNTERS_INIT, CORE, PAGE_OF(SECOND_CORE), SECOND_CORE);
	failed |= opal(OPAL_IMC_COUNTERS_START, CORE, SECOND_CORE);
	failed |= opal(OPAL_START_CPU, other_thread(), thread_entry);
	expect("both cores are set up, and the second counts", failed, 0);
	if (failed)
		return;

	wait_for_count(&has_started, 1);
	set_lock(LOCKS[0], HELD_BY_AN_ABSENT_THREAD);
	__atomic_store_n(&may_call, 1, __ATOMIC_SEQ_CST);
	while (!is_stuck())
		continue;

	set_lock(LOCKS[1], HELD_BY_AN_ABSENT_THREAD);
	opal(OPAL_REINIT_CPUS, OPAL_REINIT_CPUS_MMU_RADIX);
	set_lock(LOCKS[0], 0);
}

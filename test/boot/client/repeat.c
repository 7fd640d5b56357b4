// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Repeats core INIT, START and STOP, for a benchmark to watch. The last thread
 * makes the calls, since any search by the firmware would reach it last.
 */
#include "client.h"

#define CORE	OPAL_IMC_COUNTERS_CORE
#define REPEATS 1000

static uint64_t failures, finished;

void client_thread(uint64_t pir)
{
	for (int i = 0; i < REPEATS; i++) {
		failures += !!opal(OPAL_IMC_COUNTERS_INIT, CORE, PAGE_OF(pir), pir);
		failures += !!opal(OPAL_IMC_COUNTERS_START, CORE, pir);
		failures += !!opal(OPAL_IMC_COUNTERS_STOP, CORE, pir);
	}
	__atomic_store_n(&finished, 1, __ATOMIC_RELEASE);
}

void client_main(void)
{
	uint64_t last = PIRS - 1;

	while (last && thread_status(last) != OPAL_THREAD_INACTIVE)
		last--;
	if (opal(OPAL_START_CPU, last, thread_entry) == OPAL_SUCCESS)
		wait_for_count(&finished, 1);
	else
		client_thread(own_pir());
	expect("every call succeeds", (int64_t)failures, 0);
}

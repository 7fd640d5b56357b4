// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Makes it look as if a call's stack had been overwritten, by changing the
 * canary under it. The test leaves the canary's address at PAGE_OF(0).
 */
#include "client.h"

static uint64_t calls_returned;

/* Waits for proof that each change missed, so as to spare the report of a hit. */
void client_thread(uint64_t pir)
{
	uint64_t *canary = (uint64_t *)big64(*(uint64_t *)PAGE_OF(0));

	(void)pir;
	for (;;) {
		__atomic_add_fetch(canary, 1, __ATOMIC_SEQ_CST);
		wait_for_count(&calls_returned,
			       __atomic_load_n(&calls_returned, __ATOMIC_SEQ_CST) + 2);
	}
}

void client_main(void)
{
	opal(OPAL_START_CPU, 4, thread_entry);
	for (;;) {
		opal(OPAL_RTC_WRITE, 0x20400101, 0);
		__atomic_add_fetch(&calls_returned, 1, __ATOMIC_SEQ_CST);
	}
}

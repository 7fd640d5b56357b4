// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Offers the firmware the pages that test/boot/handover/reserved.sh has reserved. */
#include "client.h"

void client_thread(uint64_t pir __attribute__((unused)))
{
}

static void offer(const char *claim, uint64_t page, int64_t wanted)
{
	expect(claim, opal(OPAL_POLL_EVENTS, page), wanted);
	expect(claim, opal(OPAL_IMC_COUNTERS_INIT, OPAL_IMC_COUNTERS_CORE, page, 0), wanted);
}

void client_main(void)
{
	offer("a page in the reserve map is refused", PAGE_OF(0), OPAL_PARAMETER);
	offer("a page in /reserved-memory is refused", PAGE_OF(1), OPAL_PARAMETER);
	offer("the next page is accepted", PAGE_OF(2), OPAL_SUCCESS);
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Makes a known number of IMC calls on any OPAL firmware, for a trace to show. All threads make them
 * at once, each for its own core. With a byte other than 0 at STAY, it does not power off.
 */
#include "client.h"

#define ROUNDS 300
#define CORE   OPAL_IMC_COUNTERS_CORE
#define NEST   OPAL_IMC_COUNTERS_NEST

#define STAY ((volatile uint8_t *)0x0f000000)

#define CHIP_PIRS 0x100

static uint16_t pirs[PIRS];
static uint64_t threads, ready, finished;

void client_thread(uint64_t pir)
{
	__atomic_add_fetch(&ready, 1, __ATOMIC_RELEASE);
	wait_for_count(&ready, threads);
	for (int i = 0; i < ROUNDS; i++) {
		opal(OPAL_IMC_COUNTERS_START, CORE, pir);
		opal(OPAL_IMC_COUNTERS_STOP, CORE, pir);
	}
	__atomic_add_fetch(&finished, 1, __ATOMIC_RELEASE);
}

void client_main(void)
{
	for (uint64_t pir = 0; pir < 2 * CHIP_PIRS; pir++) {
		if (thread_status(pir) < 0)
			continue;
		pirs[threads++] = pir;
		opal(OPAL_IMC_COUNTERS_INIT, CORE, PAGE_OF(pir), pir);
		opal(OPAL_IMC_COUNTERS_INIT, OPAL_IMC_COUNTERS_TRACE, 0, pir);
	}
	for (uint64_t i = 0; i < threads; i++)
		if (pirs[i] != own_pir())
			opal(OPAL_START_CPU, pirs[i], thread_entry);
	client_thread(own_pir());
	wait_for_count(&finished, threads);
	for (uint64_t i = 0; i < threads; i++)
		if (pirs[i] != own_pir())
			wait_until_parked(pirs[i]);

	opal(OPAL_IMC_COUNTERS_START, NEST, pirs[threads - 1]);
	opal(OPAL_IMC_COUNTERS_STOP, NEST, pirs[threads - 1]);
	while (*STAY)
		;
}

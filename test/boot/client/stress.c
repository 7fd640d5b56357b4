// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Every thread makes 100,000 calls at once, on its own core and on others'. */
#include "client.h"
#include "imc-state.h"

#define CALLS		 100000
#define CORE		 OPAL_IMC_COUNTERS_CORE
#define TRACE		 OPAL_IMC_COUNTERS_TRACE
#define CHIP_ID_REGISTER 0xf000f

static uint16_t pirs[PIRS];
static uint64_t threads, ready, finished, wrong_results, imc_calls, chip_id;

static bool reads_chip_id(void)
{
	uint64_t id = 0;

	return opal(OPAL_XSCOM_READ, 0, CHIP_ID_REGISTER, &id) == OPAL_SUCCESS && id == chip_id;
}

/* Makes one call, picked by @dice, and tells whether it gave its result. */
static bool call(uint64_t dice, uint64_t *counted)
{
	uint64_t pir = pirs[dice / 8 % threads];

	if (dice % 8 == 0)
		return reads_chip_id();
	++*counted;
	switch (dice % 8) {
	case 1:
		return !opal(OPAL_IMC_COUNTERS_INIT, CORE, PAGE_OF(own_pir()), pir);
	case 2:
		return !opal(OPAL_IMC_COUNTERS_INIT, TRACE, 0, pir);
	case 3:
		return opal(OPAL_IMC_COUNTERS_INIT, CORE, handover.opal_base, pir) ==
		       OPAL_PARAMETER;
	case 4:
		return !opal(OPAL_IMC_COUNTERS_START, CORE, pir);
	case 5:
		return !opal(OPAL_IMC_COUNTERS_START, TRACE, pir);
	default:
		return !opal(OPAL_IMC_COUNTERS_STOP, CORE, pir);
	}
}

void client_thread(uint64_t pir)
{
	uint64_t random = pir + 1, wrong = 0, counted = 0;

	__atomic_add_fetch(&ready, 1, __ATOMIC_RELEASE);
	wait_for_count(&ready, threads);
	for (int i = 0; i < CALLS; i++) {
		random = random * 6364136223846793005ul + 1442695040888963407ul;
		wrong += !call(random >> 33, &counted);
	}
	__atomic_add_fetch(&wrong_results, wrong, __ATOMIC_RELAXED);
	__atomic_add_fetch(&imc_calls, counted, __ATOMIC_RELAXED);
	__atomic_add_fetch(&finished, 1, __ATOMIC_RELEASE);
}

/* From the export, which we find by its header rather than parse the tree. */
static uint64_t calls_seen_by_firmware(void)
{
	const struct imc_state_header *header = (void *)handover.opal_base;
	const struct imc_core_state *core;
	uint64_t calls = 0;

	while (from_be32(header->magic) != IMC_STATE_MAGIC ||
	       from_be32(header->version) != IMC_STATE_VERSION || !header->core_count)
		header = (const void *)((const char *)header + sizeof(be64));

	core = (const void *)(header + 1);
	for (uint32_t i = 0; i < from_be32(header->core_count); i++)
		for (int kind = 0; kind < IMC_CALLS; kind++)
			calls += from_be64(core[i].calls[kind]);
	return calls;
}

void client_main(void)
{
	int64_t failed = opal(OPAL_XSCOM_READ, 0, CHIP_ID_REGISTER, &chip_id);

	for (uint64_t pir = 0; pir < PIRS; pir++) {
		if (thread_status(pir) < 0)
			continue;
		pirs[threads++] = pir;
		failed |= opal(OPAL_IMC_COUNTERS_INIT, CORE, PAGE_OF(pir), pir);
		failed |= opal(OPAL_IMC_COUNTERS_INIT, TRACE, 0, pir);
		imc_calls += 2;
	}
	for (uint64_t i = 1; i < threads; i++)
		failed |= opal(OPAL_START_CPU, pirs[i], thread_entry);
	expect("several threads are set up and started", !failed && threads > 1, true);

	client_thread(own_pir());
	wait_for_count(&finished, threads);
	expect("every call of every thread gave its result", wrong_results, 0);
	expect("the firmware counted each call once", calls_seen_by_firmware(), imc_calls);
}

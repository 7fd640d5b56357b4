// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * An interrupt controller with no sources, for a machine with no PCI device. Linux needs one to
 * boot, but nothing is ever pending here: Linux interrupts other threads with doorbells, takes its
 * ticks from the decrementer (each thread's timer), and polls the console.
 */
#include "lib/byte-order.h"
#include "memory-map.h"
#include "opal.h"
#include "topology.h"

#define NOTHING_PENDING 0

static int64_t opal_int_get_xirr(uint64_t address)
{
	void *xirr = os_buffer(address, sizeof(be32));

	if (!xirr)
		return OPAL_PARAMETER;
	store_be(xirr, sizeof(be32), NOTHING_PENDING);
	return OPAL_SUCCESS;
}
OPAL_CALL(OPAL_INT_GET_XIRR, opal_int_get_xirr);

/* With no sources, there is nothing for a priority to mask, and no interrupt to end. */
static int64_t no_source_to_affect(void)
{
	return OPAL_SUCCESS;
}
OPAL_CALL(OPAL_INT_SET_CPPR, no_source_to_affect);
OPAL_CALL(OPAL_INT_EOI, no_source_to_affect);

/* Linux calls this only at kexec, to clear an inter-processor interrupt. */
static int64_t opal_int_set_mfrr(uint64_t pir)
{
	return cpu_find(pir) ? OPAL_SUCCESS : OPAL_PARAMETER;
}
OPAL_CALL(OPAL_INT_SET_MFRR, opal_int_set_mfrr);

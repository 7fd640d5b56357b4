// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The LPC bus, whose address spaces POWER9 and POWER10 map into memory. */
#include "lpc.h"

#include "processor.h"

#define IO_SPACE 0xd0010000ul

static uint64_t lpc_base;

void lpc_init(uint64_t base)
{
	lpc_base = base;
}

uint8_t lpc_in(uint16_t port)
{
	return mmio_read8(lpc_base + IO_SPACE + port);
}

void lpc_out(uint16_t port, uint8_t value)
{
	mmio_write8(lpc_base + IO_SPACE + port, value);
}

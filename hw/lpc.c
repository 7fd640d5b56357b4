// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The LPC (Low Pin Count) bus. POWER9 and later chips map its address spaces into memory. */
#include "lpc.h"

#include "lib/byte-order.h"
#include "processor.h"

#define IO_SPACE       0xd0010000ul
#define FIRMWARE_SPACE 0xf0000000ul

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

/* The bus allows only single bytes and aligned words. */
void lpc_read_firmware(uint64_t address, uint8_t *to, size_t size)
{
	uint64_t from = lpc_base + FIRMWARE_SPACE + address;

	for (size_t done = 0; done < size;) {
		if ((from + done) % sizeof(be32) || size - done < sizeof(be32)) {
			to[done] = mmio_read8(from + done);
			done++;
		} else {
			store_be(to + done, sizeof(be32), mmio_read32(from + done));
			done += sizeof(be32);
		}
	}
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* A BMC that speaks HIOMAP over IPMI BT. */
#include "fake-bmc.h"

#include <string.h>

#include "checkstop.h"
#include "fake-processor.h"
#include "lib/bits.h"
#include "lib/byte-order.h"
#include "lpc.h"

#define REWIND_WRITE  0x01
#define REWIND_READ   0x02
#define REQUEST_READY 0x04
#define REPLY_READY   0x08
#define HOST_BUSY     0x40

struct fake_bmc fake_bmc;

static uint8_t request[256], reply[256], written, taken;
static bool reply_waits;
static uint64_t reply_due, window_address, window_offset;

static void add_to_reply(uint64_t value, size_t size)
{
	store_le(reply + 1 + reply[0], size, value);
	reply[0] += size;
}

static void open_window(uint64_t block)
{
	unsigned int shift = fake_bmc.block_shift;
	uint64_t first = block - block % fake_bmc.window_blocks;
	uint64_t place = 0x100 + fake_bmc.requests % 7;

	if (block << shift >= fake_bmc.size)
		checkstop("a window past the flash's end, at block %lu", block);
	window_offset = first << shift;
	window_address = place << shift;
	fake_bmc.window_size =
		MINIMUM((size_t)fake_bmc.window_blocks << shift, fake_bmc.size - window_offset);
	add_to_reply(place, 2);
	add_to_reply(fake_bmc.window_size >> shift, 2);
	add_to_reply(first, 2);
}

static void serve_hiomap(uint8_t command, const uint8_t *arguments, int size)
{
	if (command == 2 && size == 1 && arguments[0] == 2) {
		add_to_reply(2, 1);
		add_to_reply(fake_bmc.block_shift, 1);
		add_to_reply(0, 2);
	} else if (command == 3 && size == 0) {
		add_to_reply(fake_bmc.size >> fake_bmc.block_shift, 2);
		add_to_reply(1, 2);
	} else if (command == 4 && size == 4) {
		open_window(load_le(arguments, 2));
	} else if (command == 5 && size == 1) {
		fake_bmc.window_size = 0;
	} else {
		checkstop("HIOMAP command %u with %d bytes", command, size);
	}
}

static void serve(void)
{
	if (request[0] != written - 1 || request[1] != 0x3a << 2 || request[3] != 0x5a)
		checkstop("the BMC got a request that is not HIOMAP");
	fake_bmc.requests++;
	if (fake_bmc.silent_from && fake_bmc.requests >= fake_bmc.silent_from)
		return;

	reply[0] = 0;
	add_to_reply(0x3b << 2, 1);
	add_to_reply(load_le(request + 2, 2), 2); /* sequence and command */
	add_to_reply(0, 1);
	add_to_reply(load_le(request + 4, 2), 2); /* HIOMAP's own two */
	serve_hiomap(request[4], request + 6, written - 6);
	if (fake_bmc.requests == fake_bmc.spoiled_request)
		reply[fake_bmc.spoiled_byte] ^= fake_bmc.spoiled_bits;
	reply_waits = true;
	reply_due = fake_timebase_peek() + fake_bmc.reply_delay;
}

uint8_t lpc_in(uint16_t port)
{
	if (fake_bmc.absent)
		return 0xff;
	if (port == FAKE_BMC_PORT + 1)
		return reply[taken++];
	/* A BMC leaves the buffer alone while the host says it is reading. */
	if (fake_bmc.host_busy)
		return HOST_BUSY;
	return reply_waits && fake_timebase_peek() >= reply_due ? REPLY_READY : 0;
}

void lpc_out(uint16_t port, uint8_t value)
{
	if (port == FAKE_BMC_PORT + 1) {
		request[written++] = value;
		return;
	}
	if (value & REWIND_WRITE)
		written = 0;
	if (value & REWIND_READ)
		taken = 0;
	if (value & REPLY_READY)
		reply_waits = false;
	if (value & HOST_BUSY)
		fake_bmc.host_busy = !fake_bmc.host_busy;
	if (value & REQUEST_READY)
		serve();
}

void lpc_read_firmware(uint64_t address, uint8_t *to, size_t size)
{
	uint64_t into = address - window_address;

	if (into > fake_bmc.window_size || size > fake_bmc.window_size - into)
		checkstop("a read outside the window, at 0x%lx", address);
	memcpy(to, fake_bmc.flash + window_offset + into, size);
}

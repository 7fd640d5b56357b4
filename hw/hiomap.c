// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * The flash belongs to the BMC (the board's management controller). On request, the BMC maps a
 * window of it onto the LPC bus; HIOMAP is the protocol for that. We ask only for read windows, and
 * only during boot.
 */
#include "ipmi.h"
#include "lib/byte-order.h"
#include "hiomap.h"
#include "lpc.h"

#define NETFN_OEM   0x3a
#define IPMI_HIOMAP 0x5a

enum command {
	GET_INFO = 2,
	GET_FLASH_INFO,
	OPEN_READ_WINDOW,
	CLOSE_WINDOW
};

#define VERSION		     2
#define SMALLEST_BLOCK_SHIFT 12
#define LARGEST_BLOCK_SHIFT  24

/* Requests and replies start with the command and a sequence number. */
#define HEADER_SIZE 2

/* Sizes and offsets are 16-bit little-endian numbers of blocks. */
#define FIELD_SIZE 2

static unsigned int block_shift;
static uint8_t sequence;

static struct {
	uint64_t lpc_address;
	uint64_t flash_offset;
	uint64_t size;
} window;

/* Sends a command with @size bytes of @arguments. The reply must hold @wanted bytes. */
static bool ask(enum command command, uint64_t arguments, size_t size, size_t wanted,
		uint64_t *reply, struct reason *why)
{
	struct ipmi_data data = { .size = HEADER_SIZE + size, .bytes = { command, ++sequence } };
	struct reason cause;

	store_le(data.bytes + HEADER_SIZE, size, arguments);
	if (!ipmi_request(NETFN_OEM, IPMI_HIOMAP, &data, &cause))
		return refuse(why, "HIOMAP: %s", cause.text);
	if (data.size < HEADER_SIZE + wanted || data.bytes[0] != command ||
	    data.bytes[1] != sequence)
		return refuse(why, "HIOMAP: a malformed reply to command %u", command);
	*reply = load_le(data.bytes + HEADER_SIZE, wanted);
	return true;
}

static uint64_t field_in_bytes(uint64_t reply, unsigned int index)
{
	return (uint64_t)(uint16_t)(reply >> 8 * FIELD_SIZE * index) << block_shift;
}

/* Returns how many bytes of the flash, from @offset on, are in the current window. */
static uint64_t visible_from(uint64_t offset)
{
	uint64_t into = offset - window.flash_offset;

	return into < window.size ? window.size - into : 0;
}

/* The BMC chooses the window, and may give more or less than was asked. */
static bool move_window(uint64_t offset, struct reason *why)
{
	const uint64_t any_size = 0;
	uint64_t reply;

	window.size = 0;
	if (!ask(OPEN_READ_WINDOW, offset >> block_shift | any_size << 8 * FIELD_SIZE,
		 2 * FIELD_SIZE, 3 * FIELD_SIZE, &reply, why))
		return false;

	window.lpc_address = MINIMUM(field_in_bytes(reply, 0), LPC_FIRMWARE_SIZE);
	window.size = MINIMUM(field_in_bytes(reply, 1), LPC_FIRMWARE_SIZE - window.lpc_address);
	window.flash_offset = field_in_bytes(reply, 2);
	return visible_from(offset) ||
	       refuse(why, "HIOMAP: the BMC's window does not reach offset 0x%lx", offset);
}

static bool read_flash(const struct flash *flash, uint64_t offset, void *to, size_t size,
		       struct reason *why)
{
	(void)flash;
	for (size_t done = 0, part; done < size; done += part) {
		uint64_t at = offset + done;

		if (!visible_from(at) && !move_window(at, why))
			return false;
		part = MINIMUM(size - done, visible_from(at));
		lpc_read_firmware(window.lpc_address + at - window.flash_offset,
				  (uint8_t *)to + done, part);
	}
	return true;
}

bool hiomap_open(struct flash *flash, struct reason *why)
{
	uint64_t reply;

	window.size = 0;
	if (!ask(GET_INFO, VERSION, 1, 2, &reply, why))
		return false;
	block_shift = reply >> 8;
	if ((uint8_t)reply != VERSION || block_shift < SMALLEST_BLOCK_SHIFT ||
	    block_shift > LARGEST_BLOCK_SHIFT)
		return refuse(why, "HIOMAP: cannot use version %u with block shift %u",
			      (uint8_t)reply, block_shift);
	if (!ask(GET_FLASH_INFO, 0, 0, FIELD_SIZE, &reply, why))
		return false;

	*flash = (struct flash){ .size = field_in_bytes(reply, 0), .read = read_flash };
	return true;
}

/* Closing is only a courtesy to the BMC, so its answer does not matter. */
void hiomap_close(void)
{
	struct reason ignored;
	uint64_t reply;

	if (window.size)
		ask(CLOSE_WINDOW, 0, 1, 0, &reply, &ignored);
	window.size = 0;
}

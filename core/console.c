// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The OS's console: terminal 0, unbuffered and polled. */
#include "deadline.h"
#include "lib/byte-order.h"
#include "memory-map.h"
#include "opal.h"
#include "uart.h"

/* For each 16 bytes. With CONSOLE_TRANSFER_LIMIT, it bounds a call's time with interrupts off. */
#define WRITE_TIMEOUT MSECS(5)

/* The buffer of a read or write, and the place for the number of bytes that were moved. */
struct transfer {
	char *bytes;
	uint64_t size;
	void *moved;
};

static bool check_transfer(struct transfer *transfer, uint64_t terminal, uint64_t size_address,
			   uint64_t address)
{
	uint64_t size;

	transfer->moved = os_buffer(size_address, sizeof(be64));
	if (terminal || !transfer->moved)
		return false;
	size = load_be(transfer->moved, sizeof(be64));
	transfer->bytes = os_buffer(address, size);
	transfer->size = MINIMUM(size, CONSOLE_TRANSFER_LIMIT);
	return transfer->bytes;
}

static int64_t opal_console_write(uint64_t terminal, uint64_t size_address, uint64_t address)
{
	struct transfer transfer;
	size_t written;

	if (!check_transfer(&transfer, terminal, size_address, address))
		return OPAL_PARAMETER;
	written = uart_write(transfer.bytes, transfer.size, WRITE_TIMEOUT);
	store_be(transfer.moved, sizeof(be64), written);
	return written || !transfer.size ? OPAL_SUCCESS : OPAL_BUSY;
}
OPAL_CALL(OPAL_CONSOLE_WRITE, opal_console_write);

static int64_t opal_console_read(uint64_t terminal, uint64_t size_address, uint64_t address)
{
	struct transfer transfer;

	if (!check_transfer(&transfer, terminal, size_address, address))
		return OPAL_PARAMETER;
	store_be(transfer.moved, sizeof(be64), uart_read(transfer.bytes, transfer.size));
	return OPAL_SUCCESS;
}
OPAL_CALL(OPAL_CONSOLE_READ, opal_console_read);

static int64_t opal_console_write_buffer_space(uint64_t terminal, uint64_t address)
{
	void *space = os_buffer(address, sizeof(be64));

	if (terminal || !space)
		return OPAL_PARAMETER;
	store_be(space, sizeof(be64), CONSOLE_TRANSFER_LIMIT);
	return OPAL_SUCCESS;
}
OPAL_CALL(OPAL_CONSOLE_WRITE_BUFFER_SPACE, opal_console_write_buffer_space);

/* There is nothing to flush, but Linux warns if the call does not exist. */
static int64_t opal_console_flush(uint64_t terminal)
{
	return terminal ? OPAL_PARAMETER : OPAL_SUCCESS;
}
OPAL_CALL(OPAL_CONSOLE_FLUSH, opal_console_flush);

/* Console input is our only event. The OS passes address 0 if it does not want the events. */
static int64_t opal_poll_events(uint64_t address)
{
	void *events = os_buffer(address, sizeof(be64));

	if (!events)
		return address ? OPAL_PARAMETER : OPAL_SUCCESS;
	store_be(events, sizeof(be64), uart_has_input() ? OPAL_EVENT_CONSOLE_INPUT : 0);
	return OPAL_SUCCESS;
}
OPAL_CALL(OPAL_POLL_EVENTS, opal_poll_events);

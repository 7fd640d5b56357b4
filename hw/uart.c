// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* A 16550 serial port on the LPC bus, which we poll. If there is none, output is discarded. */
#include "uart.h"

#include "deadline.h"
#include "lock.h"
#include "lpc.h"

enum {
	DATA,
	INTERRUPT_ENABLE,
	FIFO_CONTROL,
	LINE_CONTROL,
	LINE_STATUS = 5,
	SCRATCH = 7
};

#define FIFO_ENABLE_AND_CLEAR 0x07
#define LINE_8N1	      0x03
#define LINE_SHOW_DIVISOR     0x80
#define STATUS_RECEIVED	      0x01
#define STATUS_FIFO_EMPTY     0x20

#define FIFO_SIZE      16
#define DIVISOR_115200 1
#define PROBE_PATTERN  0x5a

/*
 * The lock is taken over from a stopped holder. One that was only slow may send one more byte before
 * it notices, so a burst leaves room in the FIFO for four such CPUs.
 */
#define LOCK_TIMEOUT SECS(1)
#define BURST	     (FIFO_SIZE - 4)

static uint16_t base;
static bool present;
static struct lock uart_lock = { LOCK_FREE };

void uart_init(uint16_t port)
{
	base = port;
	lpc_out(base + SCRATCH, PROBE_PATTERN);
	present = lpc_in(base + SCRATCH) == PROBE_PATTERN;
	if (!present)
		return;

	/* While this bit is set, the first two registers hold the baud-rate divisor. */
	lpc_out(base + LINE_CONTROL, LINE_SHOW_DIVISOR);
	lpc_out(base + DATA, DIVISOR_115200);
	lpc_out(base + INTERRUPT_ENABLE, 0);
	lpc_out(base + LINE_CONTROL, LINE_8N1);
	lpc_out(base + INTERRUPT_ENABLE, 0);
	lpc_out(base + FIFO_CONTROL, FIFO_ENABLE_AND_CLEAR);
}

size_t uart_write(const char *bytes, size_t size, uint64_t timeout)
{
	size_t sent = 0;

	if (!present)
		return size;

	lock(&uart_lock, LOCK_TIMEOUT);
	while (sent < size && wait_until(lpc_in(base + LINE_STATUS) & STATUS_FIFO_EMPTY, timeout)) {
		for (int i = 0; i < BURST && sent < size && lock_is_mine(&uart_lock); i++)
			lpc_out(base + DATA, bytes[sent++]);
		if (sent < size && !lock_is_mine(&uart_lock))
			lock(&uart_lock, LOCK_TIMEOUT);
	}
	unlock(&uart_lock);
	return sent;
}

bool uart_has_input(void)
{
	return present && (lpc_in(base + LINE_STATUS) & STATUS_RECEIVED);
}

size_t uart_read(char *bytes, size_t size)
{
	size_t received = 0;

	lock(&uart_lock, LOCK_TIMEOUT);
	while (received < size && uart_has_input())
		bytes[received++] = (char)lpc_in(base + DATA);
	unlock(&uart_lock);
	return received;
}

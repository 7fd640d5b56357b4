// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The serial port, when a slow CPU loses its lock in the middle of a line. */
#include <string.h>

#include "deadline.h"
#include "fake-machine.h"
#include "fake-processor.h"
#include "lpc.h"
#include "uart.h"
#include "unit.h"

#define PORT	    0x3f8
#define LINE_STATUS 5
#define SCRATCH	    7
#define FIFO_EMPTY  0x20
#define FIFO_SIZE   16

static const char slow_text[] = "abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuv";
static const char quick_text[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZABCDEFGHIJKLMNOPQRSTUV";

/* Each CPU's bytes, as they came through the FIFO. */
static char sent[2][sizeof(slow_text)];
static size_t in_fifo, bytes_until_pause;
static uint8_t scratch;

/* The FIFO drains only while somebody waits for it. */
uint8_t lpc_in(uint16_t port)
{
	size_t waiting = in_fifo;

	if (port != PORT + LINE_STATUS)
		return scratch;
	in_fifo = 0;
	return waiting ? 0 : FIFO_EMPTY;
}

void lpc_out(uint16_t port, uint8_t value)
{
	if (port == PORT + SCRATCH)
		scratch = value;
	if (port != PORT)
		return;
	if (bytes_until_pause && !--bytes_until_pause) {
		fake_processor_become(1);
		assert_int_equal(uart_write(quick_text, strlen(quick_text), SECS(1)),
				 strlen(quick_text));
		fake_processor_become(0);
	}
	if (++in_fifo <= FIFO_SIZE)
		*strchr(sent[processor_id()], '\0') = (char)value;
}

TEST(no_byte_is_lost_wherever_a_writer_is_overtaken)
{
	for (size_t pause = 1; pause <= strlen(slow_text); pause++) {
		fake_processor_reset(FAKE_POWER9);
		fake_timebase_set_step(MSECS(10));
		uart_init(PORT);
		memset(sent, 0, sizeof(sent));
		bytes_until_pause = pause;
		assert_int_equal(uart_write(slow_text, strlen(slow_text), SECS(1)),
				 strlen(slow_text));
		assert_string_equal(sent[0], slow_text);
		assert_string_equal(sent[1], quick_text);
	}
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The log: a ring that Linux shows as /sys/firmware/opal/msglog. */
#include "log.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "deadline.h"
#include "lib/bits.h"
#include "lib/byte-order.h"
#include "lib/reason.h"
#include "lock.h"
#include "lpc.h"

#define RING_SIZE	 (64 * KIB)
#define LINE_LIMIT	 320
#define CONSOLE_PATIENCE SECS(2)

#define DESCRIPTOR_MAGIC 0x6630696567726173
#define POSITION_WRAPPED 0x80000000

static struct {
	be64 magic;
	be64 ring;
	be64 input_ring;
	be32 ring_size;
	be32 input_ring_size;
	be32 position;
	be32 input_positions[2];
} descriptor;

static char ring[RING_SIZE];
static uint64_t logged; /* bytes, ever */
static atomic_bool console_muted;
static struct lock log_lock;

static void append(const char *text, size_t size)
{
	uint32_t position;

	for (size_t i = 0; i < size; i++)
		ring[logged++ % RING_SIZE] = text[i];
	position = logged % RING_SIZE | (logged >= RING_SIZE ? POSITION_WRAPPED : 0);

	/* Linux reads without our lock. */
	atomic_thread_fence(memory_order_release);
	descriptor.position = to_be32(position);
}

/* A stuck console costs one wait, not one for each line. */
static void show(const char *text, size_t size)
{
	if (uart_write(text, size, CONSOLE_PATIENCE) < size ||
	    uart_write("\r\n", 2, CONSOLE_PATIENCE) < 2)
		console_muted = true;
}

void log_line(enum log_level level, const char *format, ...)
{
	uint64_t now = timebase();
	char line[LINE_LIMIT];
	va_list args;
	size_t size;

	size = snprintf(line, sizeof(line), "[%5lu.%06lu,%u] ", now / TIMEBASE_HZ,
			now % TIMEBASE_HZ / USECS(1), level);
	va_start(args, format);
	vsnprintf(line + size, sizeof(line) - size, format, args);
	va_end(args);
	make_printable(line);
	size = strlen(line);
	line[size] = '\n';

	lock(&log_lock);
	append(line, size + 1);
	if (!console_muted)
		show(line, size);
	unlock(&log_lock);
}

void log_to_console(bool enabled)
{
	console_muted = !enabled;
}

uint64_t log_descriptor(void)
{
	descriptor.magic = to_be64(DESCRIPTOR_MAGIC);
	descriptor.ring = to_be64((uint64_t)ring);
	descriptor.ring_size = to_be32(RING_SIZE);
	return (uint64_t)&descriptor;
}

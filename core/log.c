// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The log: a ring that Linux shows as /sys/firmware/opal/msglog. */
#include "log.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "deadline.h"
#include "lib/bits.h"
#include "lib/byte-order.h"
#include "lib/reason.h"
#include "uart.h"

#define RING_SIZE	(64 * KIB)
#define LINE_LIMIT	320
#define CONSOLE_TIMEOUT SECS(2)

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
static _Atomic uint64_t logged; /* how many bytes, ever */
static atomic_bool console_muted;

static be32 position_after(uint64_t bytes)
{
	return to_be32(bytes % RING_SIZE | (bytes >= RING_SIZE ? POSITION_WRAPPED : 0));
}

/*
 * There is no lock for a stopped thread to hold: each line first claims its place in the ring. A
 * reader can therefore see old text where another thread has yet to finish its line.
 */
static void append(const char *text, size_t size)
{
	_Atomic uint32_t *position = (FORCE _Atomic uint32_t *)&descriptor.position;
	uint64_t start = atomic_fetch_add(&logged, size), end;

	for (size_t i = 0; i < size; i++)
		ring[(start + i) % RING_SIZE] = text[i];

	/* Repeat if another line has come meanwhile, or we could move the position back. */
	do {
		end = logged;
		*position = (FORCE uint32_t)position_after(end);
	} while (end != logged);
}

void log_line(enum log_level level, const char *format, ...)
{
	uint64_t now = timebase();
	char line[LINE_LIMIT + 1];
	va_list args;
	size_t size;

	size = snprintf(line, LINE_LIMIT, "[%5lu.%06lu,%u] ", now / TIMEBASE_HZ,
			now % TIMEBASE_HZ / USECS(1), level);
	va_start(args, format);
	vsnprintf(line + size, LINE_LIMIT - size, format, args);
	va_end(args);
	make_printable(line);
	size = strlen(line);
	line[size] = '\n';
	append(line, size + 1);

	/* A stuck console costs one wait, not one for each line. */
	line[size] = '\r';
	line[size + 1] = '\n';
	if (!console_muted && uart_write(line, size + 2, CONSOLE_TIMEOUT) < size + 2)
		console_muted = true;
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

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The UART, the clock and the power switch, for OPAL calls to reach. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct devices {
	size_t uart_ready; /* how many bytes it moves at a time */
	uint8_t clock[256];
	uint8_t clock_index;
	unsigned int changes; /* anything that was sent, taken or switched */
};

extern struct devices devices;

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Why input was refused, in words fit for a log line. */
#pragma once

#include <stdbool.h>

#include "compiler.h"

struct reason {
	char text[160];
};

/* Records the reason. It is cut to fit, and each unprintable byte becomes a question mark. */
PRINTF_LIKE(2) void reason_set(struct reason *why, const char *format, ...);

/* Records the reason and yields false, for use as "return refuse(why, ...)". */
#define refuse(why, ...) (reason_set(why, __VA_ARGS__), false)

void make_printable(char *text);

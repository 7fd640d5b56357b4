/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The firmware's log. Each call logs one line, in which control characters become '?'. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lib/compiler.h"

/* Numbered as in syslog. */
enum log_level {
	LOG_LEVEL_ERROR = 3,
	LOG_LEVEL_WARNING = 4,
	LOG_LEVEL_INFO = 6,
};

PRINTF_LIKE(2) void log_line(enum log_level level, const char *format, ...);

#define log_error(...)	 log_line(LOG_LEVEL_ERROR, __VA_ARGS__)
#define log_warning(...) log_line(LOG_LEVEL_WARNING, __VA_ARGS__)
#define log_info(...)	 log_line(LOG_LEVEL_INFO, __VA_ARGS__)

/* Turns the console's copy of the log on or off. It is off while an OS owns the console. */
void log_to_console(bool enabled);

/* Returns the address of the descriptor through which Linux reads the log. */
uint64_t log_descriptor(void);

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Formats log lines. They can quote a catalog, so they are made printable. */
#include "logging.h"

#include <stdarg.h>
#include <stdio.h>

#include "lib/reason.h"

void timc_log(enum timc_log_level level, const char *format, ...)
{
	char line[TIMC_LINE_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(line, sizeof(line), format, args);
	va_end(args);
	make_printable(line);
	timc_host_log(level, line);
}

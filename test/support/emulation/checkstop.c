// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Aborts, which test runners and fuzzers alike take for a failure. */
#include "checkstop.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void checkstop(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	fputs("checkstop: ", stderr);
	vfprintf(stderr, format, args);
	fputc('\n', stderr);
	va_end(args);
	abort();
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Formats the reason for refusing some input. It may quote that input, so it is made printable. */
#include "lib/reason.h"

#include <stdarg.h>
#include <stdio.h>

void make_printable(char *text)
{
	for (; *text; text++)
		if (*text < ' ' || *text > '~')
			*text = '?';
}

void reason_set(struct reason *why, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(why->text, sizeof(why->text), format, args);
	va_end(args);
	make_printable(why->text);
}

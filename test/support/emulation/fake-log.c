// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* log_line() into a buffer. Any thread may log; read it when all are quiet. */
#include "fake-log.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static char lines[0x10000];
static size_t used;
static unsigned long counts[LOG_LEVEL_INFO + 1];

void fake_log_reset(void)
{
	used = 0;
	lines[0] = '\0';
	memset(counts, 0, sizeof(counts));
}

void log_line(enum log_level level, const char *format, ...)
{
	char line[256];
	va_list args;

	va_start(args, format);
	vsnprintf(line, sizeof(line), format, args);
	va_end(args);

	pthread_mutex_lock(&mutex);
	counts[level]++;
	if (sizeof(lines) - used > sizeof(line))
		used += snprintf(lines + used, sizeof(lines) - used, "%s\n", line);
	pthread_mutex_unlock(&mutex);
}

unsigned long fake_log_count(enum log_level level)
{
	unsigned long count = 0;

	for (unsigned int i = 0; i <= level; i++)
		count += counts[i];
	return count;
}

bool fake_log_contains(const char *text)
{
	return strstr(lines, text);
}

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* What the firmware passed to log_line(). */
#pragma once

#include "log.h"

void fake_log_reset(void);

/* Counts the lines at @level or a graver one. */
unsigned long fake_log_count(enum log_level level);

/* Searches the first 64 KiB of the log. */
bool fake_log_contains(const char *text);

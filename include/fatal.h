/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Stopping the machine after an error from which the firmware cannot recover. */
#pragma once

#include <stdnoreturn.h>

#include "lib/compiler.h"

/* Logs one line, on the console too, and powers the machine off. */
PRINTF_LIKE(1) noreturn void fatal(const char *format, ...);

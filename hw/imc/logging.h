/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The component's lines in the host's log. */
#pragma once

#include "lib/compiler.h"
#include "telemark-imc.h"

PRINTF_LIKE(2) void timc_log(enum timc_log_level level, const char *format, ...);

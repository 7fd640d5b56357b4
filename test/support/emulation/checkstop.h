/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The end of a program that did what the hardware would not survive. */
#pragma once

#include <stdnoreturn.h>

#include "lib/compiler.h"

PRINTF_LIKE(1) noreturn void checkstop(const char *format, ...);

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The end of a program that did what the hardware would not survive. */
#ifndef CHECKSTOP_H
#define CHECKSTOP_H

#include <stdnoreturn.h>

#include "compiler.h"

PRINTF_LIKE(1) noreturn void checkstop(const char *format, ...);

#endif

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* What we ask of the compiler beyond C11. */
#pragma once

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* Evaluates its arguments twice. */
#define MINIMUM(a, b) ((a) < (b) ? (a) : (b))

#define likely(condition)   __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

#define MUST_CHECK     __attribute__((warn_unused_result))
#define PRINTF_LIKE(n) __attribute__((format(printf, n, (n) + 1)))

/* Marks a function that runs at every context switch. It inlines all but SLOW_PATH callees. */
#define HOT_PATH __attribute__((hot, flatten))

/* Marks a rare path, to keep its stack frame and saved registers out of its caller. */
#define SLOW_PATH   __attribute__((cold, noinline))
#define NOT_INLINED __attribute__((noinline))

/* Keeps a symbol that only assembly uses, which link-time optimisation would remove. */
#define USED_BY_ASSEMBLY __attribute__((used))

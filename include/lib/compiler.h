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

/* Runs at every context switch: inlines all that is not a SLOW_PATH. */
#define HOT_PATH __attribute__((hot, flatten))

/* Keeps a failure path's frame and registers out of its caller. */
#define SLOW_PATH   __attribute__((cold, noinline))
#define NOT_INLINED __attribute__((noinline))

/* Link-time optimisation cannot see what only assembly refers to. */
#define USED_BY_ASSEMBLY __attribute__((used))

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * A bare-metal OPAL client: a payload that makes calls and prints TAP. It runs
 * wherever it was put and has no relocator, so its data holds no pointers.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "opal-api.h"

#pragma GCC visibility push(hidden)

#define PIRS	   4096
#define ABSENT_PIR 0xfff

/* A counter page for each thread, in RAM that nothing else uses. */
#define PAGE_OF(pir) (0x10000000ul + (pir)*0x2000ul)

/* What the firmware passed in r3 to r9. */
struct handover {
	uint64_t tree, r4, r5, r6, r7, opal_base, opal_entry;
};
extern struct handover handover;

/* Each program defines these. A started thread returns to the firmware after. */
void client_main(void);
void client_thread(uint64_t pir);

/* The address to give OPAL_START_CPU. */
extern char thread_entry[];

/* opal(TOKEN, ARGUMENT...) makes a call with up to eight numbers or pointers. */
int64_t opal_call(uint64_t token, uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e,
		  uint64_t f, uint64_t g, uint64_t h);
#define OPAL_ARGUMENTS(token, a, b, c, d, e, f, g, h, ...)                                \
	token, (uint64_t)(a), (uint64_t)(b), (uint64_t)(c), (uint64_t)(d), (uint64_t)(e), \
		(uint64_t)(f), (uint64_t)(g), (uint64_t)(h)
#define opal(...) opal_call(OPAL_ARGUMENTS(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0))

void print(const char *text);
void print_number(int64_t number);
void expect(const char *claim, int64_t got, int64_t wanted);

/* An OPAL_THREAD_ status, or a negative result. */
int64_t thread_status(uint64_t pir);
/* These two wait without limit: the launcher has the time-out. */
void wait_until_parked(uint64_t pir);
void wait_for_count(const uint64_t *counter, uint64_t wanted);
/* Prints the plan and powers off, as happens after client_main(). */
_Noreturn void client_finish(void);

uint64_t own_pir(void);

/* Swaps to or from big-endian. */
static inline uint64_t big64(uint64_t value)
{
	return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? value : __builtin_bswap64(value);
}

static inline uint32_t big32(uint32_t value)
{
	return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? value : __builtin_bswap32(value);
}

#define read_spr(spr)                                                  \
	({                                                             \
		uint64_t value_;                                       \
		asm volatile("mfspr %0,%1" : "=r"(value_) : "i"(spr)); \
		value_;                                                \
	})

#define write_spr(spr, value) asm volatile("mtspr %0,%1" : : "i"(spr), "r"((uint64_t)(value)))

/* Between start.S and client.c. */
int64_t opal_enter(const uint64_t *arguments, uint64_t token, uint64_t base, uint64_t entry);
void client_start(uint64_t r3, uint64_t r4, uint64_t r5, uint64_t r6, uint64_t r7, uint64_t r8,
		  uint64_t r9);
void client_thread_start(uint64_t pir);

#pragma GCC visibility pop

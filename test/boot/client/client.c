// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* What every client program shares: start-up, calls and TAP. */
#include "client.h"

#include "registers.h"

struct handover handover;
static uint64_t checks;

int64_t opal_call(uint64_t token, uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e,
		  uint64_t f, uint64_t g, uint64_t h)
{
	const uint64_t arguments[] = { a, b, c, d, e, f, g, h };

	return opal_enter(arguments, token, handover.opal_base, handover.opal_entry);
}

void print(const char *text)
{
	while (*text) {
		uint64_t size = 0;

		while (text[size])
			size++;
		size = big64(size);
		opal(OPAL_CONSOLE_WRITE, 0, &size, text);
		text += big64(size);
	}
}

void print_number(int64_t number)
{
	uint64_t left = number < 0 ? -(uint64_t)number : (uint64_t)number;
	char digits[24], *first = digits + sizeof(digits);

	*--first = '\0';
	do {
		*--first = (char)('0' + left % 10);
		left /= 10;
	} while (left);
	if (number < 0)
		*--first = '-';
	print(first);
}

void expect(const char *claim, int64_t got, int64_t wanted)
{
	print(got == wanted ? "ok " : "not ok ");
	print_number((int64_t)++checks);
	print(" - ");
	print(claim);
	if (got != wanted) {
		print(": got ");
		print_number(got);
		print(", not ");
		print_number(wanted);
	}
	print("\n");
}

uint64_t own_pir(void)
{
	return read_spr(SPR_PIR);
}

int64_t thread_status(uint64_t pir)
{
	uint8_t status = 0xff;
	int64_t result = opal(OPAL_QUERY_CPU_STATUS, pir, &status);

	return result ? result : status;
}

void wait_until_parked(uint64_t pir)
{
	while (thread_status(pir) != OPAL_THREAD_INACTIVE)
		;
}

void wait_for_count(const uint64_t *counter, uint64_t wanted)
{
	while (__atomic_load_n(counter, __ATOMIC_ACQUIRE) < wanted)
		;
}

void client_thread_start(uint64_t pir)
{
	client_thread(pir);
	opal(OPAL_RETURN_CPU);
}

void client_finish(void)
{
	print("1..");
	print_number((int64_t)checks);
	print("\n");
	opal(OPAL_CEC_POWER_DOWN, 0);
	for (;;)
		opal(OPAL_POLL_EVENTS, 0);
}

void client_start(uint64_t r3, uint64_t r4, uint64_t r5, uint64_t r6, uint64_t r7, uint64_t r8,
		  uint64_t r9)
{
	handover = (struct handover){ r3, r4, r5, r6, r7, r8, r9 };
	client_main();
	client_finish();
}

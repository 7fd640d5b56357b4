// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Good and bad calls on the real image. Needs two threads or more, and 2 GiB. */
#include "client.h"
#include "registers.h"

#define NEST  OPAL_IMC_COUNTERS_NEST
#define CORE  OPAL_IMC_COUNTERS_CORE
#define TRACE OPAL_IMC_COUNTERS_TRACE
#define INIT  OPAL_IMC_COUNTERS_INIT
#define START OPAL_IMC_COUNTERS_START
#define STOP  OPAL_IMC_COUNTERS_STOP

#define RAM_END		 0x80000000ul
#define LINEAR_MAP	 0xc000000000000000ul
#define CHIP_ID_REGISTER 0xf000f
#define HILE		 0x0800000000000000ul

/* The claim is the call itself, with the result that it must give. */
#define gives(result, ...) expect(#__VA_ARGS__ " gives " #result, opal(__VA_ARGS__), result)

static uint64_t visits, visitor, visitor_hid0, may_leave;

void client_thread(uint64_t pir)
{
	visitor = pir == own_pir() ? pir : ABSENT_PIR;
	visitor_hid0 = read_spr(SPR_HID0);
	wait_for_count(&may_leave, __atomic_add_fetch(&visits, 1, __ATOMIC_ACQ_REL));
}

static void check_handover(void)
{
	const uint32_t *header = (const uint32_t *)handover.tree;

	expect("r3 is a device tree", big32(header[0]), 0xd00dfeed);
	expect("the tree names this thread as the boot CPU", big32(header[7]), own_pir());
	expect("the lowest thread boots", own_pir(), 0);
	expect("r5 is 0", handover.r5, 0);
	expect("r6 is the ePAPR magic", handover.r6, 0x65504150);
	expect("r8 is the firmware's base", handover.opal_base, 0x30000000);
}

static void check_dispatch(void)
{
	int64_t unknown_but_answered = 0;

	gives(1, OPAL_CHECK_TOKEN, START);
	gives(0, OPAL_CHECK_TOKEN, 0);
	gives(0, OPAL_CHECK_TOKEN, -1);
	gives(0, OPAL_CHECK_TOKEN, 1ul << 32 | START);
	gives(OPAL_PARAMETER, -1);
	gives(OPAL_PARAMETER, 1ul << 32 | OPAL_CHECK_TOKEN, START);
	for (uint64_t token = 0; token < 1024; token++)
		if (!opal(OPAL_CHECK_TOKEN, token))
			unknown_but_answered += opal(token) != OPAL_PARAMETER;
	expect("every token that CHECK_TOKEN denies is refused", unknown_but_answered, 0);
}

static int64_t calls_that_accept(uint64_t bad)
{
	uint64_t good = big64(8);

	return (opal(OPAL_CONSOLE_WRITE, 0, bad, &good) != OPAL_PARAMETER) +
	       (opal(OPAL_CONSOLE_WRITE, 0, &good, bad) != OPAL_PARAMETER) +
	       (opal(OPAL_CONSOLE_READ, 0, bad, &good) != OPAL_PARAMETER) +
	       (opal(OPAL_CONSOLE_READ, 0, &good, bad) != OPAL_PARAMETER) +
	       (opal(OPAL_CONSOLE_WRITE_BUFFER_SPACE, 0, bad) != OPAL_PARAMETER) +
	       (bad && opal(OPAL_POLL_EVENTS, bad) != OPAL_PARAMETER) +
	       (opal(OPAL_RTC_READ, bad, &good) != OPAL_PARAMETER) +
	       (opal(OPAL_RTC_READ, &good, bad) != OPAL_PARAMETER) +
	       (opal(OPAL_QUERY_CPU_STATUS, 0, bad) != OPAL_PARAMETER) +
	       (opal(OPAL_START_CPU, 0, bad) != OPAL_PARAMETER) +
	       (opal(OPAL_INT_GET_XIRR, bad) != OPAL_PARAMETER) +
	       (opal(OPAL_XSCOM_READ, 0, CHIP_ID_REGISTER, bad) != OPAL_PARAMETER);
}

static void check_pointers(void)
{
	uint64_t words[2] = { 0 }, huge = -1;

	expect("no call takes a null pointer", calls_that_accept(0), 0);
	expect("no call takes a pointer past RAM", calls_that_accept(RAM_END), 0);
	expect("no call takes a pointer into the firmware", calls_that_accept(handover.opal_entry),
	       0);
	expect("no call takes a pointer into the firmware through the linear map",
	       calls_that_accept(LINEAR_MAP | handover.opal_base), 0);
	expect("no call takes a pointer with another top nibble",
	       calls_that_accept(1ul << 62 | PAGE_OF(0)), 0);
	expect("no call takes a pointer that wraps", calls_that_accept(-4), 0);
	gives(OPAL_PARAMETER, OPAL_POLL_EVENTS, handover.opal_base - 4);
	gives(OPAL_PARAMETER, OPAL_CONSOLE_WRITE, 0, &huge, words);
	gives(OPAL_PARAMETER, OPAL_CONSOLE_WRITE, 1, words, words);
	gives(OPAL_SUCCESS, OPAL_POLL_EVENTS, 0);
	gives(OPAL_SUCCESS, OPAL_POLL_EVENTS, (char *)words + 1);
	gives(OPAL_SUCCESS, OPAL_CONSOLE_WRITE_BUFFER_SPACE, 0, LINEAR_MAP | (uint64_t)words);
	expect("the console has room", big64(words[0]) >= 16, true);
}

static void check_clock(void)
{
	uint32_t date = 0;
	uint64_t time = 0;

	gives(OPAL_SUCCESS, OPAL_RTC_WRITE, 0x20400229, 0x1300000000000000);
	gives(OPAL_PARAMETER, OPAL_RTC_WRITE, 0x20410229, 0x1300000000000000);
	gives(OPAL_PARAMETER, OPAL_RTC_WRITE, 0x20401301, 0x1300000000000000);
	gives(OPAL_PARAMETER, OPAL_RTC_WRITE, 0x2040010a, 0x1300000000000000);
	gives(OPAL_PARAMETER, OPAL_RTC_WRITE, 0x20400101, 0x2400000000000000);
	gives(OPAL_SUCCESS, OPAL_RTC_READ, &date, &time);
	expect("the clock keeps the last good date", big32(date), 0x20400229);
	expect("the clock keeps the last good hour", big64(time) >> 56, 0x13);
}

static void check_xscom(void)
{
	uint64_t id = 0;

	gives(OPAL_HARDWARE, OPAL_XSCOM_READ, 0, 0x7000123, &id);
	gives(OPAL_HARDWARE, OPAL_XSCOM_WRITE, 0, 0x7000123, 1);
	gives(OPAL_PARAMETER, OPAL_XSCOM_READ, 99, CHIP_ID_REGISTER, &id);
	gives(OPAL_PARAMETER, OPAL_XSCOM_WRITE, 0, 1ul << 31, 1);
	gives(OPAL_UNSUPPORTED, OPAL_XSCOM_WRITE, 0, 1ul << 63, 1);
	gives(OPAL_SUCCESS, OPAL_XSCOM_READ, 0, CHIP_ID_REGISTER, &id);
	expect("the chip id register holds IBM's maker code", big64(id) >> 32 & 0xfff, 0x049);
}

/* calls.sh asserts that none of these writes a register. */
static void check_refused_imc_calls(void)
{
	gives(OPAL_PARAMETER, INIT, 0, PAGE_OF(1), 0);
	gives(OPAL_PARAMETER, START, 4, 0);
	gives(OPAL_PARAMETER, STOP, 1ul << 32 | CORE, 0);
	gives(OPAL_PARAMETER, INIT, CORE, PAGE_OF(1), ABSENT_PIR);
	gives(OPAL_PARAMETER, INIT, NEST, 0, ABSENT_PIR);
	gives(OPAL_PARAMETER, STOP, CORE, 1ul << 32);
	gives(OPAL_PARAMETER, INIT, CORE, 0, 0);
	gives(OPAL_PARAMETER, INIT, CORE, PAGE_OF(1) + 0x1000, 0);
	gives(OPAL_PARAMETER, INIT, CORE, RAM_END, 0);
	gives(OPAL_PARAMETER, INIT, CORE, LINEAR_MAP | PAGE_OF(1), 0);
	gives(OPAL_PARAMETER, INIT, CORE, handover.opal_base, 0);
	gives(OPAL_WRONG_STATE, START, CORE, 0);
	gives(OPAL_WRONG_STATE, START, TRACE, 0);
	gives(OPAL_HARDWARE, START, NEST, 0);
}

static void check_imc(void)
{
	gives(OPAL_SUCCESS, INIT, NEST, 0, 0);
	gives(OPAL_SUCCESS, STOP, NEST, 0);
	gives(OPAL_SUCCESS, STOP, CORE, 0);
	gives(OPAL_SUCCESS, INIT, CORE, PAGE_OF(0), 0);
	gives(OPAL_WRONG_STATE, START, TRACE, 0);
	gives(OPAL_SUCCESS, START, CORE, 0);
	gives(OPAL_SUCCESS, INIT, TRACE, 0, 0);
	gives(OPAL_SUCCESS, INIT, CORE, PAGE_OF(2), 0);
	gives(OPAL_SUCCESS, START, TRACE, 0);
	gives(OPAL_SUCCESS, OPAL_REINIT_CPUS, OPAL_REINIT_CPUS_MMU_RADIX);
	gives(OPAL_WRONG_STATE, START, CORE, 0);

	/* Left running, for the power-off to stop. */
	gives(OPAL_SUCCESS, INIT, CORE, PAGE_OF(0), 0);
	gives(OPAL_SUCCESS, START, CORE, 0);
}

static void send_visitor(uint64_t other, uint64_t flags)
{
	gives(OPAL_SUCCESS, OPAL_REINIT_CPUS, flags);
	expect("the other thread is parked", thread_status(other), OPAL_THREAD_INACTIVE);
	gives(OPAL_SUCCESS, OPAL_START_CPU, other, thread_entry);
	wait_for_count(&visits, may_leave + 1);
	expect("a started thread arrives with its PIR in r3", visitor, other);
	expect("a started thread has the interrupt byte order that was asked for",
	       !!(visitor_hid0 & HILE), flags == OPAL_REINIT_CPUS_HILE_LE);
	expect("a started thread shows as started", thread_status(other), OPAL_THREAD_STARTED);
	gives(OPAL_WRONG_STATE, OPAL_START_CPU, other, thread_entry);
	__atomic_add_fetch(&may_leave, 1, __ATOMIC_RELEASE);
	wait_until_parked(other);
}

static void check_threads(void)
{
	uint64_t other = PIRS - 1;

	while (thread_status(other) < 0)
		other--;
	gives(OPAL_PARAMETER, OPAL_START_CPU, ABSENT_PIR, thread_entry);
	gives(OPAL_PARAMETER, OPAL_START_CPU, other, thread_entry + 2);
	gives(OPAL_PARAMETER, OPAL_REINIT_CPUS,
	      OPAL_REINIT_CPUS_HILE_BE | OPAL_REINIT_CPUS_HILE_LE);
	gives(OPAL_UNSUPPORTED, OPAL_REINIT_CPUS, 0x10);

	/* More often than a thread has stacks, as RETURN_CPU never returns. */
	for (int i = 0; i < 2; i++) {
		send_visitor(other, OPAL_REINIT_CPUS_HILE_LE);
		send_visitor(other, OPAL_REINIT_CPUS_HILE_BE);
	}
}

void client_main(void)
{
	check_handover();
	check_dispatch();
	check_pointers();
	check_clock();
	check_xscom();
	check_threads();
	gives(OPAL_PARAMETER, OPAL_CEC_POWER_DOWN, 1);
	gives(OPAL_UNSUPPORTED, OPAL_CEC_REBOOT2, 1);
	check_refused_imc_calls();
	check_imc();
}

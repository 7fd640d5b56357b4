// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Makes bad IMC calls, then starts core 0 and leaves in the way that the word at ENDING names. It
 * runs on any OPAL firmware. The test reads the rest from QEMU's trace of the SCOM writes.
 */
#include "client.h"

#define CORE  OPAL_IMC_COUNTERS_CORE
#define INIT  OPAL_IMC_COUNTERS_INIT
#define START OPAL_IMC_COUNTERS_START

#define ENDING ((volatile uint8_t *)0x0f000000)

/* A write of this value to a harmless register divides the trace. */
#define MARK_REGISTER 0x90018
#define MARK	      0x4d41524b

#define REBOOT_PLATFORM_ERROR 1
#define REBOOT_FAST	      4
#define REBOOT_UNKNOWN	      99

void client_thread(uint64_t pir)
{
	(void)pir;
}

static void mark(void)
{
	opal(OPAL_XSCOM_WRITE, 0, MARK_REGISTER, MARK);
}

static void make_bad_calls(void)
{
	expect("START before INIT is refused", opal(START, CORE, 0), OPAL_WRONG_STATE);
	expect("page 0 is refused", opal(INIT, CORE, 0, 0), OPAL_PARAMETER);
	expect("an unaligned page is refused", opal(INIT, CORE, PAGE_OF(0) + 8, 0), OPAL_PARAMETER);
	expect("a page in the firmware is refused", opal(INIT, CORE, handover.opal_base, 0),
	       OPAL_PARAMETER);
	expect("a page past RAM is refused", opal(INIT, CORE, 1ul << 40, 0), OPAL_PARAMETER);
	expect("an unknown type is refused", opal(INIT, 9, PAGE_OF(0), 0), OPAL_PARAMETER);
	expect("a PIR wider than 32 bits is refused", opal(INIT, CORE, PAGE_OF(0), 1ul << 32),
	       OPAL_PARAMETER);
}

/* skiboot cannot checkstop QEMU, so both calls return. */
static void ask_for_no_restart(void)
{
	opal(OPAL_CEC_REBOOT2, REBOOT_UNKNOWN, 0);
	opal(OPAL_CEC_REBOOT2, REBOOT_PLATFORM_ERROR, 0);
}

void client_main(void)
{
	uint8_t ending = *ENDING;

	/* After a fast reboot this runs again, and should then power off. */
	*ENDING = 0;
	mark();
	make_bad_calls();
	mark();
	expect("a good INIT succeeds", opal(INIT, CORE, PAGE_OF(0), 0), OPAL_SUCCESS);
	expect("a good START succeeds", opal(START, CORE, 0), OPAL_SUCCESS);
	mark();

	/* Returning powers the machine off. */
	if (ending == 'i')
		opal(OPAL_REINIT_CPUS, OPAL_REINIT_CPUS_MMU_RADIX);
	else if (ending == 'r')
		opal(OPAL_CEC_REBOOT);
	else if (ending == 'f')
		opal(OPAL_CEC_REBOOT2, REBOOT_FAST, 0);
	else if (ending == 'n')
		ask_for_no_restart();
	if (ending == 'i' || ending == 'f' || ending == 'n')
		mark();
}

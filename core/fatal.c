// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Stops the machine when it cannot boot, or when the firmware finds a bug in itself. */
#include "fatal.h"

#include <stdarg.h>
#include <stdio.h>

#include "entry.h"
#include "log.h"
#include "platform.h"
#include "processor.h"

/* The entry code sets this at reset, before any C runs. */
USED_BY_ASSEMBLY uint64_t stack_canary;

/* Our own code finds the canary by this name, so that a call need not point r13 at it. */
USED_BY_ASSEMBLY extern uint64_t __stack_chk_guard __attribute__((alias("stack_canary")));

static noreturn void halt(void)
{
	for (;;) {
		doorbell_clear();
		processor_sleep(INT32_MAX);
	}
}

void fatal(const char *format, ...)
{
	static atomic_bool dying;
	struct reason why;
	va_list args;

	/* Report only once: the code below can fail a stack check and lead back here. */
	if (atomic_exchange(&dying, true))
		halt();

	va_start(args, format);
	vsnprintf(why.text, sizeof(why.text), format, args);
	va_end(args);

	log_to_console(true);
	log_error("fatal: %s", why.text);
	platform_power_off();
	halt();
}

/* Hypervisor exceptions, such as an illegal instruction, save their address in HSRR0, not SRR0. */
USED_BY_ASSEMBLY void boot_exception(uint64_t vector, uint64_t srr0, uint64_t hsrr0)
{
	fatal("exception 0x%lx on PIR 0x%x with no OS to handle it (SRR0 0x%lx, HSRR0 0x%lx)",
	      vector, processor_id(), srr0, hsrr0);
}

noreturn void __stack_chk_fail(void);

USED_BY_ASSEMBLY void __stack_chk_fail(void)
{
	fatal("stack overwritten, in the function at 0x%lx", (uint64_t)__builtin_return_address(0));
}

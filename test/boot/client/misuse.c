// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Drives POWER9's IMC registers behind the firmware's back: well on core 0, and
 * then badly, for the engine model to report. Needs two cores of two threads.
 */
#include "client.h"

#define HTM_MODE(core) (0x10012200ul + (core)*0x100ul)
#define PDBAR(core)    (HTM_MODE(core) + 0xb)
#define RUNNING	       0xe800000000000000ul
#define STOPPED	       0xe000000000000000ul

#define LDBAR_THREAD 0x8000000000000000ul
#define LDBAR_TRACE  0x4000000000000000ul
#define RING	     0x11000000ul
#define NOT_RAM	     0x10000000000ul

#define HV_INST	   0x698
#define SCALE	   512
#define SPIN_TURNS 0x100000ul

static uint64_t siblings_done;

static void write_scom(uint64_t reg, uint64_t value)
{
	expect("the SCOM write is taken", opal(OPAL_XSCOM_WRITE, 0, reg, value), OPAL_SUCCESS);
}

static void write_ldbar(uint64_t value)
{
	asm volatile("mtspr 850,%0" : : "r"(value) : "memory");
}

/* Executes SPIN_TURNS instructions. */
static void spin(void)
{
	asm volatile("mtctr %0; bdnz ." : : "r"(SPIN_TURNS) : "ctr", "memory");
}

static uint64_t instructions_in(uint64_t page)
{
	return big64(*(volatile uint64_t *)(page + HV_INST)) * SCALE;
}

static void count_properly(void)
{
	uint64_t core_page = PAGE_OF(0), thread_page = PAGE_OF(1), at_stop;

	write_scom(PDBAR(0), core_page);
	write_scom(HTM_MODE(0), RUNNING);
	write_ldbar(LDBAR_THREAD | thread_page);
	spin();
	write_ldbar(0);
	spin();
	write_scom(HTM_MODE(0), STOPPED);

	at_stop = instructions_in(core_page);
	expect("the thread counts its one spin", (int64_t)instructions_in(thread_page), SPIN_TURNS);
	expect("the core counts both spins", at_stop >= 2 * SPIN_TURNS, true);
	spin();
	expect("a stopped core counts no more", instructions_in(core_page) == at_stop, true);
}

void client_thread(uint64_t pir)
{
	(void)pir;
	write_ldbar(LDBAR_TRACE | RING);
	__atomic_add_fetch(&siblings_done, 1, __ATOMIC_RELEASE);
}

void client_main(void)
{
	expect("the client starts on PIR 0", (int64_t)own_pir(), 0);
	count_properly();

	write_scom(HTM_MODE(1), RUNNING);
	write_scom(PDBAR(1), PAGE_OF(4));
	write_scom(HTM_MODE(1), STOPPED);
	write_scom(PDBAR(1), NOT_RAM);
	write_scom(HTM_MODE(1), RUNNING);

	write_scom(HTM_MODE(0), RUNNING);
	write_ldbar(LDBAR_THREAD | NOT_RAM);
	spin();
	expect("the sibling starts", opal(OPAL_START_CPU, 1, thread_entry), OPAL_SUCCESS);
	wait_for_count(&siblings_done, 1);
}

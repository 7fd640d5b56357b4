/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * A host for the engine model, in place of QEMU, and a guest to drive it. The
 * addresses and values here are the hardware's, never taken from the model.
 */
#pragma once

#include "model.h"
#include "unit.h"

#define RUNNING	      0xe800000000000000ul
#define STOPPED	      0xe000000000000000ul
#define IBM_RUNNING   0x9000000000000000ul
#define IBM_STOPPED   0x8000000000000000ul
#define LDBAR_THREAD  0x8000000000000000ul
#define LDBAR_TRACING 0x4000000000000000ul

/* Chips 0 and 1 own half each. ASan guards both ends. */
#define RAM_SIZE  0x1000000ul
#define PAGE_SIZE 0x2000ul
#define PAGE(n)	  (0x10000ul + (n)*PAGE_SIZE)
#define RING	  0x100000ul
#define RING_SIZE 0x40000ul

#define NON_IDLE_INST 0x28

enum reg {
	HTM_MODE,
	PDBAR,
	EVENT_MASK,
	TRACE
};

struct generation {
	uint32_t pvr;
	unsigned int cores, scale;
	uint64_t chip_stride; /* between XSCOM windows */
	uint32_t homer_bar;
	uint64_t trace_setting;
	uint32_t (*address_of)(enum reg reg, unsigned int core);
};

extern const struct generation generations[3];
#define POWER9	(&generations[0])
#define POWER10 (&generations[1])

extern struct machine machine;
extern struct thread all_threads[16];
extern unsigned int thread_count;
extern uint64_t timebase;
extern unsigned int timer_waits;
/* What the model has reported, a line each. */
extern char reports[4096];
/* The answer to the latest SCOM access. */
extern enum scom_error scom_answer;

/* Each makes a new machine, with no threads yet. */
void power_on(const struct generation *generation);
void power_on_fused(const struct generation *generation);
/* Takes a thread out of reset, for the first time. */
struct thread *add_thread(uint32_t pir);

void write_scom(unsigned int chip, uint32_t reg, uint64_t value);
/* These are on chip 0. */
uint64_t read_scom(uint32_t reg);
void write_core(unsigned int core, enum reg reg, uint64_t value);
void start_core(unsigned int core, uint64_t page);

/* As QEMU does: execute() only tallies, and the model looks later. */
void execute(struct thread *thread, enum level level, uint64_t instructions);
void execute_and_post(struct thread *thread, uint64_t instructions);

/* Big-endian words of RAM. */
uint64_t peek(uint64_t address);
void poke(uint64_t address, uint64_t value);
bool is_zero(uint64_t address, uint64_t size);

/* There must be one report, with @words in it. Forgets it. */
#define assert_reported(words) check_report(words, __FILE__, __LINE__)
#define assert_silent()	       assert_string_equal(reports, "")
void check_report(const char *words, const char *file, int line);

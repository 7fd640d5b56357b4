/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The contract between core/entry.S, the linker script and C. */
#pragma once

#include <stdnoreturn.h>

#include "topology.h"

extern char image_start[], boot_stack_top[], opal_entry[], threads_released[];

extern struct cpu cpus[PIR_LIMIT];
extern uint64_t stack_canary;

_Static_assert(sizeof(struct cpu) == 1 << CPU_SIZE_SHIFT, "entry.S indexes it");
/* The address through which C code finds its data. */
extern const uint64_t firmware_toc;

/* The top of the stack of one OPAL call. Boot fills in what it can, to spare each call the work. */
struct call_frame {
	uint64_t for_the_callee[3];
	uint64_t toc;
	struct cpu *cpu;
	struct call_frame *next; /* for a call that interrupts this one */
	uint64_t caller_r1, caller_lr;
};

_Static_assert(offsetof(struct call_frame, toc) == FRAME_TOC &&
		       offsetof(struct call_frame, cpu) == FRAME_CPU &&
		       offsetof(struct call_frame, next) == FRAME_NEXT &&
		       offsetof(struct call_frame, caller_r1) == FRAME_CALLER_R1 &&
		       offsetof(struct call_frame, caller_lr) == FRAME_CALLER_LR,
	       "entry.S uses them");
_Static_assert(offsetof(struct cpu, frame) == CPU_FRAME, "entry.S loads it");

noreturn void boot(const void *tree);
noreturn void boot_exception(uint64_t vector, uint64_t srr0, uint64_t hsrr0);

/* Jumps to a real address, with @argument in r3. */
noreturn void enter_os(uint64_t argument, uint64_t address);

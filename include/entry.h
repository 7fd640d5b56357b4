/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The contract between core/entry.S, the linker script and C. */
#pragma once

#include <stdnoreturn.h>

#include "topology.h"

extern char image_start[], boot_stack_top[], opal_entry[], threads_released[];

extern struct cpu cpus[PIR_LIMIT];
extern uint64_t stack_canary;

_Static_assert(sizeof(struct cpu) == 1 << CPU_SIZE_SHIFT, "entry.S indexes it");
_Static_assert(offsetof(struct cpu, stack) == CPU_STACK, "entry.S loads it");
_Static_assert(offsetof(struct cpu, stack_floor) == CPU_STACK_FLOOR, "entry.S loads it");

noreturn void boot(const void *tree);
noreturn void boot_exception(uint64_t vector, uint64_t srr0, uint64_t hsrr0);

/* Jumps to a real address, with @argument in r3. */
noreturn void enter_os(uint64_t argument, uint64_t address);

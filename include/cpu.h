/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Parking threads in the firmware, and starting them in the OS. */
#pragma once

#include <stdnoreturn.h>

#include "topology.h"

/* Lays out a stack for each thread from @start, and returns their end. */
uint64_t cpu_make_stacks(uint64_t start);

/* Brings the other threads out of the loaded image, which the OS overwrites. */
void cpu_gather_threads(void);

/* The thread that will enter the OS: the lowest that reported in. */
struct cpu *cpu_first(void);

/* Starts the OS on @first, and parks this thread if it is another. */
noreturn void cpu_boot_os(struct cpu *first, uint64_t address, uint64_t argument);

/* Sleeps until the thread is started. */
noreturn void cpu_park(struct cpu *cpu);

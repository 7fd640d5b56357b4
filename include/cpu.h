/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Parking threads in the firmware, and starting them in the OS. */
#pragma once

#include <stdnoreturn.h>

#include "topology.h"

/* Lays out a stack for each thread from @start, and returns their end. */
uint64_t cpu_make_stacks(uint64_t start);

/* Moves the other threads out of the image as it was loaded, which the OS will overwrite. */
void cpu_gather_threads(void);

/* Returns the thread that will enter the OS: the lowest-numbered one that has reported in. */
struct cpu *cpu_first(void);

/* Starts the OS on @first. If that is not the calling thread, the caller is parked. */
noreturn void cpu_boot_os(struct cpu *first, uint64_t address, uint64_t argument);

/* Sleeps until the thread is started. */
noreturn void cpu_park(struct cpu *cpu);

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Looking up chips by id and threads by PIR (processor id). Both take constant time. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include "generation.h"
#include "layout.h"
#include "lib/reason.h"

#define CHIP_LIMIT	  16 /* ids run from 0 to 15 */
#define CPU_LIMIT	  2048
#define CORE_THREAD_LIMIT 8

#define PIR_CHIP(pir) ((pir) >> 8)

struct chip {
	uint32_t id;
	const struct generation *generation;
	uint64_t xscom_base;
	uint64_t homer; /* the real address of its HOMER in RAM, or 0 if it has none */
};

enum cpu_state {
	CPU_MISSING, /* listed, but it has not reported in */
	CPU_PARKED,
	CPU_CLAIMED, /* another thread is filling in its start address */
	CPU_IN_OS,
};

/* One hardware thread. */
struct cpu {
	struct call_frame *frame; /* for its next OPAL call, or NULL if it has no stack left */
	struct call_frame *first_frame;
	const struct chip *chip;
	uint32_t pir;
	uint32_t core_threads; /* how many threads its cpu node lists */
	int node; /* that node in the loader's tree; 0 except in a core's first thread */
	atomic_int state;
	uint64_t start_address;
	uint64_t start_argument;
} __attribute__((aligned(1 << CPU_SIZE_SHIFT)));

/* These return NULL if there is no such chip or thread. */
struct chip *chip_find(uint64_t id);
struct cpu *cpu_find(uint64_t pir);

/* These return the first chip or thread that is numbered @from or higher. */
static inline struct chip *chip_from(uint32_t from)
{
	struct chip *chip = NULL;

	while (!chip && from < CHIP_LIMIT)
		chip = chip_find(from++);
	return chip;
}

static inline struct cpu *cpu_from(uint32_t from)
{
	struct cpu *cpu = NULL;

	while (!cpu && from < PIR_LIMIT)
		cpu = cpu_find(from++);
	return cpu;
}

#define for_each_chip(chip) \
	for (struct chip * (chip) = chip_from(0); (chip); (chip) = chip_from((chip)->id + 1))
#define for_each_cpu(cpu) \
	for (struct cpu * (cpu) = cpu_from(0); (cpu); (cpu) = cpu_from((cpu)->pir + 1))

/* Learns the chips and threads from a tree that passed tree_check(). */
MUST_CHECK bool topology_read(const void *tree, uint32_t pvr, struct reason *why);

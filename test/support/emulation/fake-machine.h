/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Builds an emulated machine from a short description. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FAKE_POWER9	   0x004e1202
#define FAKE_POWER9_FUSED  0x004e0202
#define FAKE_POWER10	   0x00801200
#define FAKE_POWER10_FUSED 0x00800200
#define FAKE_POWER11	   0x00821200
#define FAKE_POWER11_FUSED 0x00820200

/* Chip n has RAM from n times this, with its HOMER at the top. */
#define FAKE_RAM_STRIDE	   0x100000000ul
#define FAKE_RAM_SIZE	   0x40000000ul
#define FAKE_HOMER_SIZE	   0x400000ul
#define FAKE_FIRMWARE_BASE 0x30000000ul
#define FAKE_FIRMWARE_SIZE 0x100000ul

/* Only the PVR is required. */
struct fake_machine {
	uint32_t pvr;
	uint64_t chips; /* a bit for each id; chip 0 is always there */
	uint32_t cores; /* a bit for each four-thread core; 0 for all */
	unsigned int threads; /* per cpu node; 0 for 4, or 8 with a fused PVR */
	uint64_t chips_without_homer;
	uint64_t chips_without_cores;
	unsigned int spare_cores; /* so many more are listed than the processor has engines */
	bool ibm_htm; /* POWER10's engines are switched with IBM's values */
};

struct fake_chip {
	uint32_t id;
	uint64_t homer;
};

struct fake_cpu {
	uint32_t pir;
	const struct fake_chip *chip;
	unsigned int core_threads;
};

/* The machine last built, in rising order. */
extern struct fake_chip fake_chips[];
extern struct fake_cpu fake_cpus[];
extern size_t fake_chip_count, fake_cpu_count;

#define for_each_fake_chip(chip) \
	for (const struct fake_chip *chip = fake_chips; chip < fake_chips + fake_chip_count; chip++)
#define for_each_fake_cpu(cpu) \
	for (const struct fake_cpu *cpu = fake_cpus; cpu < fake_cpus + fake_cpu_count; cpu++)

/* Resets the whole emulation. Call host_start_imc() next. */
void fake_machine_build(const struct fake_machine *machine);

/* The words of a chip's nest control block. They start as 0: dead microcode. */
enum fake_nest_word {
	FAKE_NEST_STATUS = 0x00,
	FAKE_NEST_COMMAND = 0x08,
	FAKE_NEST_SPEED = 0x10,
	FAKE_NEST_VECTOR = 0x18,
	FAKE_NEST_MODE = 0x20,
};

uint64_t fake_nest_get(uint32_t chip, enum fake_nest_word word);
void fake_nest_set(uint32_t chip, enum fake_nest_word word, uint64_t value);

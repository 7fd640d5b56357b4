/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The component's picture of the machine, which timc_setup() lays out in the host's memory. */
#pragma once

#include "generation.h"
#include "imc-state.h"
#include "lib/lock-word.h"
#include "telemark-imc.h"

struct nest_chip {
	uint32_t id;
	uint64_t homer;

	/* The microcode, as timc_probe_nest() found it. */
	bool live;
	uint64_t status;
	uint64_t vector;
};

/* The SCOM addresses of one engine. */
struct engine {
	uint32_t htm_mode;
	uint32_t event_mask;
};

/* A core as the OS sees it: a fused core has two engines. The lock covers it and its registers. */
struct core {
	struct lock lock;
	struct imc_core_state *state;
	const void *chip_handle;
	const struct nest_chip *chip;
	struct engine engines[2];
	unsigned int halves;
	const char *keep_failure; /* why, if the last failure was one of keeping a register */
	uint64_t quiet_until; /* no error is logged before this time */
	uint64_t unreported;
};

struct machine {
	struct imc_htm_values htm;
	bool has_ibm_htm;
	uint32_t pvr;
	const struct imc_generation *generation;
	struct nest_chip *chips;
	size_t chip_count;
	struct core *cores;
	size_t core_count;
	struct core **core_of_pir; /* NULL for a thread that is absent, or that has no engine */
	size_t pir_count;
	struct imc_state_header *export; /* followed by each core's record */
	size_t export_size;
};

extern struct machine timc_state;

static inline struct core *core_find(uint64_t pir)
{
	return pir < timc_state.pir_count ? timc_state.core_of_pir[pir] : NULL;
}

#define for_each_nest_chip(chip)                        \
	for (struct nest_chip *chip = timc_state.chips; \
	     chip < timc_state.chips + timc_state.chip_count; chip++)

#define for_each_core(core)                        \
	for (struct core *core = timc_state.cores; \
	     core < timc_state.cores + timc_state.core_count; core++)

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The nest microcode of each chip, reached through its control block. */
#pragma once

#include "topology.h"

/* Offsets in HOMER. */
#define IMC_NEST_AREA	       0x180000ul
#define IMC_NEST_AREA_SIZE     0x40000ul
#define IMC_NEST_CONTROL_BLOCK 0x1bfc00ul

enum imc_nest_status {
	IMC_NEST_NOT_STARTED,
	IMC_NEST_RUNNING,
	IMC_NEST_PAUSED,
	IMC_NEST_BAD_SPEED,
	IMC_NEST_BAD_MODE,
};

/* A chip's microcode as we found it at boot. */
struct imc_nest {
	bool live;
	uint64_t status;
	uint64_t vector; /* which units the chip has */
};

/* Looks at every chip's microcode, and pauses the live ones. */
void imc_nest_init(void);
const struct imc_nest *imc_nest_at_boot(const struct chip *chip);
/* Its status at boot as a word, such as "paused" or "no-homer". */
const char *imc_nest_condition(const struct chip *chip);

/* These return OPAL results. */
int64_t imc_nest_resume(const struct chip *chip);
int64_t imc_nest_pause(const struct chip *chip);

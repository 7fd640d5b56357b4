/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Everything in which IMC differs between processor generations. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CORES_PER_QUAD 4

/* A register that every core has. */
struct imc_register {
	uint32_t first_quad[CORES_PER_QUAD];
	uint32_t quad_stride;
};

/*
 * Whether a chip has a nest unit, by its availability vector. If @value is set, the bits under
 * @mask must equal it. Otherwise any bit under @mask will do. A unit with no @mask gets counts
 * only in the microcode's debug modes.
 */
struct imc_nest_rule {
	const char *unit;
	uint64_t mask;
	uint64_t value;
};

/* The part of the nest area in which the microcode posts the events whose names begin so. */
struct imc_nest_place {
	const char *events;
	uint32_t start, end;
};

/* What is written to HTM mode. */
struct imc_htm_values {
	uint64_t running;
	uint64_t stopped;
};

struct imc_generation {
	unsigned int cores;
	struct imc_register htm_mode;
	struct imc_register event_mask;
	struct imc_htm_values htm; /* skiboot's, which machines have run */
	struct imc_htm_values ibm_htm; /* those of IBM's own set-up code */
	uint64_t status_started, status_disabled; /* bits of IMA status, where they are known */
	uint64_t trace_setting;
	bool (*has_trace)(uint32_t pvr);
	const struct imc_nest_rule *nest_rules; /* ends with a NULL unit */
	const struct imc_nest_place *nest_places; /* NULL, or ends with NULL events */
	const void *builtin_catalog;
};

/* These return NULL for a processor that we have no IMC data for. */
const struct imc_generation *timc_generation_find(uint32_t pvr);
const char *timc_processor_name(uint32_t pvr);

static inline uint32_t imc_register_of(const struct imc_register *reg, unsigned int core)
{
	return reg->first_quad[core % CORES_PER_QUAD] + core / CORES_PER_QUAD * reg->quad_stride;
}

/* Whoever wrote @htm_mode may have used either set of values. */
static inline bool imc_htm_is_running(const struct imc_generation *generation, uint64_t htm_mode)
{
	return htm_mode & ((generation->htm.running ^ generation->htm.stopped) |
			   (generation->ibm_htm.running ^ generation->ibm_htm.stopped));
}

/* This bit is clear on a processor that runs its cores in fused pairs. */
#define PVR_UNFUSED 0x1000

/* The PVR alone can mislead: an emulator may report a fused one with single threads. */
static inline unsigned int imc_halves_of_core(uint32_t pvr, size_t threads)
{
	return !(pvr & PVR_UNFUSED) && threads > 1 ? 2 : 1;
}

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* A core's IMC registers and state, shared by the calls and their diagnostics. */
#pragma once

#include "imc-state.h"
#include "lib/bits.h"
#include "lock.h"
#include "topology.h"

#define HTM_ENABLE		IBM_BIT(0)
#define HTM_DIRECT_MEMORY_WRITE IBM_BITS(1, 2)
#define HTM_POST		IBM_BIT(4)

#define STATUS_FROM_HTM_MODE 0xa
#define PDBAR_FROM_HTM_MODE  0xb
#define PDBAR_ADDRESS	     IBM_BITS(14, 50)

#define TRACE_FROM_EVENT_MASK 1
#define TRACE_SAMPLE_ON	      IBM_BITS(0, 1) /* 0 for CPMC1, 1 for CPMC2 */
#define TRACE_RELOAD	      IBM_BITS(2, 33)
#define TRACE_CPMC1_EVENT     IBM_BITS(34, 40)
#define TRACE_CPMC2_EVENT     IBM_BITS(41, 47)

/* SCOM addresses. */
struct engine {
	uint32_t htm_mode;
	uint32_t event_mask;
};

/* A core as the OS sees it. The lock covers its registers and all of this. */
struct core {
	struct lock lock;
	const struct chip *chip;
	struct imc_core_state *state; /* NULL if the core is absent */
	struct engine engines[2];
	uint64_t quiet_until; /* no report before this time */
	uint64_t unreported;
};

void imc_state_reset(void);
/* A zeroed record in the export. There is room for every possible core. */
struct imc_core_state *imc_state_add_core(void);

void imc_note_failed_write(struct core *core, uint32_t reg, uint64_t value, int64_t result);
/* Counts a call that ended in a hardware error, and logs the core's registers. */
void imc_report_hardware_error(struct core *core);

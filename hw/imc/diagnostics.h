/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Recording and logging the hardware errors of a core's engines. */
#pragma once

#include "machine.h"

/* Records the write in the core's exported state. */
void timc_note_failed_write(struct core *core, uint32_t reg, uint64_t value, int64_t result);

/* The same for a write of HTM mode. */
void timc_note_failed_switch(struct core *core, const struct engine *engine, bool running,
			     int64_t failure);

/* The same for a register that the host could not keep across deep stop states, with its reason. */
void timc_note_failed_keep(struct core *core, uint32_t reg, uint64_t value, const char *why);

/* Counts a call that ended in a hardware error, and logs it. Returns false if it is too soon to. */
bool timc_report_hardware_error(struct core *core);

/* Reads and logs those of the core's registers that are safe to read. */
void timc_log_registers(const struct core *core);

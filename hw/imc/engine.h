/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* What can be done to a core's engines. These return TIMC results. */
#pragma once

#include "machine.h"

/* The caller holds the core's lock. */
int64_t timc_engine_set_page(struct core *core, uint64_t page);
int64_t timc_engine_set_up_trace(struct core *core);
int64_t timc_engine_start(struct core *core, enum imc_mode mode);
int64_t timc_engine_stop(struct core *core);
int64_t timc_engine_stop_if_started(struct core *core);

/* These two are safe without the lock. */
int64_t timc_engine_stop_unlocked(struct core *core);
void timc_engine_forget(struct core *core);

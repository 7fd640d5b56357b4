/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* In-Memory Collection: what the rest of the firmware asks of it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * Call once the chips and threads are known. Starts from a clean slate, and
 * pauses each live nest microcode. False for a processor without IMC data.
 */
bool imc_init(uint32_t pvr);

/*
 * Stops every engine and forgets its page, because the OS that owned the pages
 * is going away. OPAL_HARDWARE if an engine may still be running.
 */
int64_t imc_stop_all(void);

/* The export that imc-state.h describes. */
const void *imc_state(size_t *size);

int64_t opal_imc_counters_init(uint64_t type, uint64_t address, uint64_t pir);
int64_t opal_imc_counters_start(uint64_t type, uint64_t pir);
int64_t opal_imc_counters_stop(uint64_t type, uint64_t pir);

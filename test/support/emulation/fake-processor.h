/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The registers behind processor.h. Each host thread has its own PIR and HMER. */
#pragma once

#include "processor.h"

/* Also makes the calling thread PIR 0, with an empty HMER. */
void fake_processor_reset(uint32_t pvr);
void fake_processor_become(uint32_t pir);

/* Time passes only when it is read: by @ticks each time, 10 us at first. */
void fake_timebase_set_step(uint64_t ticks);
uint64_t fake_timebase_peek(void);

/* @watcher runs whenever time has passed, until the next reset. It plays the part of a device. */
void fake_timebase_watch(void (*watcher)(uint64_t now));

/* How long processor_sleep() has slept since the reset. */
uint64_t fake_time_asleep(void);

/*
 * Sets @bits in this thread's HMER once @delay ticks have passed, and @lagging
 * one read later. Replaces what was still on its way.
 */
void fake_hmer_post(uint64_t bits, uint64_t lagging, uint64_t delay);

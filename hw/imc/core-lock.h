/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * Each core's lock. It is never taken from its holder, even one that has stopped, because the
 * holder may only be slow and go on to move the engine's page. Stopping an engine is safe at any
 * moment, so a call that stops goes ahead without the lock and leaves a note. If the holder
 * carries on, it finds the note and does the same again, in case its own writes came later.
 */
#pragma once

#include "lib/compiler.h"
#include "machine.h"

enum core_note {
	NOTE_STOP = 0x10000,
	NOTE_FORGET = 0x20000, /* the page and the trace setting */
	NOTE_LOGGED = 0x40000, /* the log has a line about this holder */
};

#define STOP_LOCK_TIMEOUT (1000 * TIMC_TICKS_PER_MS)
/* INIT and START can only fail when they give up, so they wait much longer. */
#define START_LOCK_TIMEOUT (30000 * TIMC_TICKS_PER_MS)

/* Waits for the lock. If a holder keeps it for @timeout, this leaves @notes and returns false. */
MUST_CHECK bool timc_core_lock(struct core *core, uint64_t timeout, uint64_t notes);

/* Starts the time-out of the present holder, if there is one, without waiting for it. */
void timc_core_watch(struct core *core);

/* Releases the lock and returns 0. If there are notes, it returns those and keeps the lock. */
MUST_CHECK uint64_t timc_core_unlock(struct core *core);

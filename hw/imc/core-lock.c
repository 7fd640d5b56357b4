// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Waiting for a core's lock, and leaving notes for a holder that has stopped. */
#include "core-lock.h"

#include "logging.h"

_Static_assert((NOTE_STOP | NOTE_FORGET | NOTE_LOGGED) == LOCK_NOTES, "they fit in the word");
_Static_assert(TIMC_PIR_LIMIT <= LOCK_FREE, "no thread is taken for a free lock");

bool timc_core_lock(struct core *core, uint64_t timeout, uint64_t notes)
{
	uint32_t me = timc_host_thread();

	while (!lock_try(&core->lock, me)) {
		uint64_t stopped = lock_watch(&core->lock, me, timc_host_timebase(), timeout);

		if (stopped == LOCK_FREE ||
		    !lock_change(&core->lock, stopped, stopped | notes | NOTE_LOGGED)) {
			timc_host_relax();
			continue;
		}
		if (!(stopped & NOTE_LOGGED))
			timc_log(TIMC_LOG_WARNING,
				 "imc: chip %u core %u: PIR 0x%x has not finished its call",
				 core->chip->id, from_be32(core->state->core),
				 (uint32_t)(stopped & LOCK_HOLDER));
		return false;
	}
	return true;
}

void timc_core_watch(struct core *core)
{
	lock_watch(&core->lock, timc_host_thread(), timc_host_timebase(), STOP_LOCK_TIMEOUT);
}

uint64_t timc_core_unlock(struct core *core)
{
	uint64_t word, notes;

	do {
		word = core->lock.word;
		notes = word & (NOTE_STOP | NOTE_FORGET);
	} while (!lock_change(&core->lock, word, notes ? word & LOCK_HOLDER : LOCK_FREE));
	return notes;
}

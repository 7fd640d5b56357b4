// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Spin locks that can be taken from a holder that has stopped. */
#include "lock.h"

#include "processor.h"

/* Returns LOCK_FREE once it has the lock, or else the word of a holder that has stopped. */
static uint64_t wait_for(struct lock *lock, uint64_t timeout)
{
	while (!lock_try(lock, processor_id())) {
		uint64_t stopped = lock_watch(lock, processor_id(), timebase(), timeout);

		if (stopped != LOCK_FREE)
			return stopped;
		processor_relax();
	}
	return LOCK_FREE;
}

bool lock(struct lock *lock, uint64_t timeout)
{
	uint64_t stopped;

	while ((stopped = wait_for(lock, timeout)) != LOCK_FREE)
		if (lock_change(lock, stopped, processor_id()))
			return false;
	return true;
}

bool lock_or_give_up(struct lock *lock, uint64_t timeout)
{
	return wait_for(lock, timeout) == LOCK_FREE;
}

bool lock_is_mine(const struct lock *lock)
{
	return (lock->word & LOCK_HOLDER) == processor_id();
}

bool unlock(struct lock *lock)
{
	uint64_t word;

	while (((word = lock->word) & LOCK_HOLDER) == processor_id())
		if (lock_change(lock, word, LOCK_FREE))
			return true;
	return false;
}

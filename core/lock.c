// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Spin locks that can be taken from a holder that has stopped. */
#include "lock.h"

#include "processor.h"

/* Returns 0 once it has the lock, or else the word of a holder that has stopped. */
static uint64_t wait_for(struct lock *lock, uint64_t timeout)
{
	while (!lock_try(lock, processor_id())) {
		uint64_t stopped = lock_watch(lock, processor_id(), timebase(), timeout);

		if (stopped)
			return stopped;
		processor_relax();
	}
	return 0;
}

bool lock(struct lock *lock, uint64_t timeout)
{
	uint64_t stopped;

	while ((stopped = wait_for(lock, timeout)))
		if (lock_change(lock, stopped, lock_holder(processor_id())))
			return false;
	return true;
}

bool lock_or_give_up(struct lock *lock, uint64_t timeout)
{
	return !wait_for(lock, timeout);
}

bool lock_is_mine(const struct lock *lock)
{
	return (lock->word & LOCK_HOLDER) == lock_holder(processor_id());
}

bool unlock(struct lock *lock)
{
	uint64_t word;

	while (((word = lock->word) & LOCK_HOLDER) == lock_holder(processor_id()))
		if (lock_change(lock, word, 0))
			return true;
	return false;
}

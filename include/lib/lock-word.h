/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * A spin lock in one word, from which waiters can tell that the holder has stopped. A holder stops
 * when an interrupt that cannot be masked takes it away, perhaps for good. This file has no clock
 * and no policy: core/lock.c and hw/imc/core-lock.c each decide what to do about a stopped holder.
 *
 * The first waiter writes the time into the word. Releasing the lock wipes that out, so an old
 * time means that one holder has kept the lock ever since.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct lock {
	_Atomic uint64_t word;
};

/* The word of a free lock, which is no thread's PIR. Zeroed memory is not a free lock. */
#define LOCK_FREE 0x7fffu

#define LOCK_HOLDER  0x0ffffu /* the holder's PIR */
#define LOCK_NOTES   0x70000u /* free for the lock's user */
#define LOCK_WATCHED 0x80000u
#define LOCK_SINCE   (~(uint64_t)0xfffff) /* the first waiter's timebase, to within 2 ms */

/* Changes the word to @new_word if it still is @old_word. */
static inline bool lock_change(struct lock *lock, uint64_t old_word, uint64_t new_word)
{
	return atomic_compare_exchange_strong(&lock->word, &old_word, new_word);
}

/* Takes a free lock. It may fail for no reason. */
static inline bool lock_try(struct lock *lock, uint64_t pir)
{
	uint64_t free = LOCK_FREE;

	return atomic_compare_exchange_weak_explicit(&lock->word, &free, pir, memory_order_acquire,
						     memory_order_relaxed);
}

/* Releases the lock if no other call has marked the word. It may fail for no reason. */
static inline bool lock_try_release(struct lock *lock, uint64_t pir)
{
	uint64_t mine = pir;

	return atomic_compare_exchange_weak_explicit(&lock->word, &mine, LOCK_FREE,
						     memory_order_release, memory_order_relaxed);
}

/*
 * One round of waiting. Returns the lock's word if its holder counts as stopped, and otherwise
 * LOCK_FREE. If the holder is the calling thread, this call has interrupted it, so it is stopped.
 */
static inline uint64_t lock_watch(struct lock *lock, uint64_t pir, uint64_t now, uint64_t timeout)
{
	uint64_t word = atomic_load_explicit(&lock->word, memory_order_relaxed);

	if (word == LOCK_FREE || (word & LOCK_HOLDER) == pir)
		return word;
	if (word & LOCK_WATCHED)
		return (int64_t)(now - (word & LOCK_SINCE)) > (int64_t)timeout ? word : LOCK_FREE;
	lock_change(lock, word, word | LOCK_WATCHED | (now & LOCK_SINCE));
	return LOCK_FREE;
}

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * A spin lock in one word, from which waiters can tell that the holder has stopped. A holder stops
 * when an interrupt that cannot be masked takes it away, perhaps for good. This file has no clock
 * and no policy: core/lock.c and hw/imc/core-lock.c each decide what to do about a stopped holder.
 *
 * The first waiter writes the time into the word. Releasing the lock clears the word, so an old
 * time means that one holder has kept the lock ever since.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct lock {
	_Atomic uint64_t word; /* 0 while the lock is free */
};

#define LOCK_HOLDER  0x0ffffu /* the holder's PIR plus 1 */
#define LOCK_NOTES   0x70000u /* free for the lock's user */
#define LOCK_WATCHED 0x80000u
#define LOCK_SINCE   (~(uint64_t)0xfffff) /* the first waiter's timebase, to within 2 ms */

static inline uint64_t lock_holder(uint64_t pir)
{
	return pir + 1;
}

/* Changes the word to @new_word if it still is @old_word. */
static inline bool lock_change(struct lock *lock, uint64_t old_word, uint64_t new_word)
{
	return atomic_compare_exchange_strong(&lock->word, &old_word, new_word);
}

/* Takes a free lock. It may fail for no reason. */
static inline bool lock_try(struct lock *lock, uint64_t pir)
{
	uint64_t free = 0;

	return atomic_compare_exchange_weak_explicit(&lock->word, &free, lock_holder(pir),
						     memory_order_acquire, memory_order_relaxed);
}

/* Releases the lock if no other call has marked the word. It may fail for no reason. */
static inline bool lock_try_release(struct lock *lock, uint64_t pir)
{
	uint64_t mine = lock_holder(pir);

	return atomic_compare_exchange_weak_explicit(&lock->word, &mine, 0, memory_order_release,
						     memory_order_relaxed);
}

/*
 * One round of waiting. Returns the lock's word if its holder counts as stopped, and otherwise 0.
 * If the holder is the calling thread, this call has interrupted it, so it is stopped for certain.
 */
static inline uint64_t lock_watch(struct lock *lock, uint64_t pir, uint64_t now, uint64_t timeout)
{
	uint64_t word = atomic_load_explicit(&lock->word, memory_order_relaxed);

	if (!word || (word & LOCK_HOLDER) == lock_holder(pir))
		return word;
	if (word & LOCK_WATCHED)
		return (int64_t)(now - (word & LOCK_SINCE)) > (int64_t)timeout ? word : 0;
	lock_change(lock, word, word | LOCK_WATCHED | (now & LOCK_SINCE));
	return 0;
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Spin locks that their holder may take again. */
#include "lock.h"

#include "lib/compiler.h"
#include "processor.h"

static bool try_lock(struct lock *lock, unsigned int me)
{
	unsigned int nobody = 0;

	return atomic_compare_exchange_weak_explicit(&lock->owner, &nobody, me,
						     memory_order_acquire, memory_order_relaxed);
}

static unsigned int owner(struct lock *lock)
{
	return atomic_load_explicit(&lock->owner, memory_order_relaxed);
}

void lock(struct lock *lock)
{
	unsigned int me = processor_id() + 1;

	while (unlikely(!try_lock(lock, me))) {
		if (owner(lock) == me) {
			lock->retaken++;
			return;
		}
		while (owner(lock))
			processor_relax();
	}
}

void unlock(struct lock *lock)
{
	if (unlikely(lock->retaken))
		lock->retaken--;
	else
		atomic_store_explicit(&lock->owner, 0, memory_order_release);
}

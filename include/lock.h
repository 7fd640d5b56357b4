/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * Locks for devices. No wait for one is endless, since its holder may have been stopped for good
 * by a crash. The holder may also be a slow virtual CPU that will carry on, so each user of a lock
 * says why overlapping with it does no harm. See doc/reference/boot-memory-locks.md.
 */
#pragma once

#include "lib/compiler.h"
#include "lib/lock-word.h"

/* Takes the lock. Returns false if it had to take it from a holder that kept it for @timeout. */
bool lock(struct lock *lock, uint64_t timeout);

/* Takes the lock. Returns false, without the lock, if a holder has kept it for @timeout. */
MUST_CHECK bool lock_or_give_up(struct lock *lock, uint64_t timeout);

/* Tells a holder whether it still has the lock. */
bool lock_is_mine(const struct lock *lock);

/* Releases the lock. Returns false if another call has taken it from this one meanwhile. */
bool unlock(struct lock *lock);

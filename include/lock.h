/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * Spin locks. They have no deadline, since a holder may be a descheduled
 * virtual CPU. The holder may take its lock again: a machine check or system
 * reset can interrupt a call and make another, which must not wait for itself.
 *
 * Order: an IMC core, then XSCOM, then the log, then the UART.
 */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

struct lock {
	atomic_uint owner; /* PIR + 1, or 0 when free */
	unsigned int retaken;
};

void lock(struct lock *lock);
void unlock(struct lock *lock);

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Time, and the one way to wait for a device. */
#pragma once

#include "processor.h"

#define TIMEBASE_HZ 512000000ul

#define USECS(n) ((n) * (TIMEBASE_HZ / 1000000))
#define MSECS(n) ((n) * (TIMEBASE_HZ / 1000))
#define SECS(n)	 ((n)*TIMEBASE_HZ)

/*
 * Polls @condition for up to @ticks, and tells whether it came true. The clock is read before each
 * poll, so there is always one poll after the deadline. That matters because a virtual CPU may be
 * paused for longer than the whole wait.
 */
#define wait_until(condition, ticks)                                     \
	({                                                               \
		uint64_t wait_start_ = timebase();                       \
		bool wait_late_, wait_met_;                              \
		do {                                                     \
			wait_late_ = timebase() - wait_start_ > (ticks); \
			wait_met_ = (condition);                         \
		} while (!wait_met_ && !wait_late_);                     \
		wait_met_;                                               \
	})

static inline void delay(uint64_t ticks)
{
	uint64_t start = timebase();

	while (timebase() - start < ticks)
		processor_relax();
}

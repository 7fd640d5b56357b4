// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Runs 1,000 million instructions a second for ever, and catches up after any delay. */
#include <time.h>

#define TICKS_A_SECOND 50
#define ROUND	       500 /* instructions */
#define ROUNDS_A_TICK  (1000000000L / TICKS_A_SECOND / ROUND)

int main(void)
{
	struct timespec start;

	clock_gettime(CLOCK_MONOTONIC, &start);
	for (long tick = 0;; tick++) {
		struct timespec due = { start.tv_sec + 1 + tick / TICKS_A_SECOND,
					tick % TICKS_A_SECOND * (1000000000 / TICKS_A_SECOND) };

		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
		/* QEMU runs these at almost no cost, so a busy host can keep up. */
		asm volatile("mtctr %0; 1: .rept %1; nop; .endr; bdnz 1b"
			     :
			     : "r"(ROUNDS_A_TICK), "n"(ROUND - 1)
			     : "ctr");
	}
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Runs 300 million instructions a second for ever, and catches up after any delay. Once a second,
 * it prints a line if it has been over half a second behind.
 */
#include <stdbool.h>
#include <stdio.h>
#include <time.h>

#define TICKS_A_SECOND 50
#define ROUND	       500 /* instructions */
#define ROUNDS_A_TICK  (300000000L / TICKS_A_SECOND / ROUND)

static double seconds_since(const struct timespec *time)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)(now.tv_sec - time->tv_sec) + (double)(now.tv_nsec - time->tv_nsec) / 1e9;
}

int main(void)
{
	struct timespec start;
	bool was_late = false;

	clock_gettime(CLOCK_MONOTONIC, &start);
	for (long tick = 0;; tick++) {
		struct timespec due = { start.tv_sec + 1 + tick / TICKS_A_SECOND,
					tick % TICKS_A_SECOND * (1000000000 / TICKS_A_SECOND) };

		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
		was_late |= seconds_since(&due) > 0.5;
		if (was_late && !due.tv_nsec) {
			puts("late");
			fflush(stdout);
			was_late = false;
		}
		/* QEMU runs these at almost no cost, so a busy host can keep up. */
		asm volatile("mtctr %0; 1: .rept %1; nop; .endr; bdnz 1b"
			     :
			     : "r"(ROUNDS_A_TICK), "n"(ROUND - 1)
			     : "ctr");
	}
}

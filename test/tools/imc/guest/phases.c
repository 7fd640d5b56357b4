// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * phases THREADS [DIVISOR [moving]]: the threads share 1 / DIVISOR seconds of running time, and each
 * spends it in two phases. A true profile shows 75% and 25%. A moving thread changes between CPUs 0
 * and 1 after each quarter.
 */
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>

/* The time base ticks at 512 MHz. A slice is as long as the time between two samples. */
#define SLICES_PER_SECOND 128000
#define TICKS_PER_SLICE	  (512000000 / SLICES_PER_SECOND)

static long shares;
static bool is_moving;

/*
 * A profile shows time, and the time for fixed work varies by half on a busy host. The guest's
 * clocks run on while it has no host CPU, so this counts the slices in which it did run.
 */
__attribute__((always_inline)) static inline void run_for(long slices)
{
	for (unsigned long last = 0; slices > 0;) {
		unsigned long now = __builtin_ppc_get_timebase() / TICKS_PER_SLICE;

		slices -= now != last;
		last = now;
		asm volatile("mtctr %0\n 1: .rept 7\n nop\n .endr\n bdnz 1b" : : "r"(64L) : "ctr");
	}
}

__attribute__((noinline)) static void first(void)
{
	run_for(SLICES_PER_SECOND / 4 / shares);
}

__attribute__((noinline)) static void second(void)
{
	run_for(SLICES_PER_SECOND / 4 / shares);
	/* This keeps the compiler from merging the two functions. */
	asm volatile("nop");
}

static void move_to(int cpu)
{
	cpu_set_t only;

	CPU_ZERO(&only);
	CPU_SET(cpu, &only);
	if (sched_setaffinity(0, sizeof(only), &only))
		abort();
}

static void *work(void *unused)
{
	for (int quarter = 0; quarter < 4; quarter++) {
		if (is_moving)
			move_to(quarter % 2);
		(quarter < 3 ? first : second)();
	}
	return unused;
}

int main(int argc, char **argv)
{
	long threads = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
	pthread_t others[8];

	shares = threads * (argc > 2 ? strtol(argv[2], NULL, 10) : 1);
	is_moving = argc > 3;
	if (shares < 1 || threads > 8)
		return 2;
	for (long i = 1; i < threads; i++)
		pthread_create(&others[i], NULL, work, NULL);
	work(NULL);
	for (long i = 1; i < threads; i++)
		pthread_join(others[i], NULL);
	return 0;
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* phases THREADS [DIVISOR]: each runs two phases of equal speed. A true profile shows 75% and 25%. */
#include <pthread.h>
#include <stdlib.h>

#define SPIN(turns) \
	asm volatile("mtctr %0\n 1: .rept 7\n nop\n .endr\n bdnz 1b" : : "r"(turns) : "ctr")

static long shares;

__attribute__((noinline)) static void first(void)
{
	SPIN(150000000 / shares);
}

__attribute__((noinline)) static void second(void)
{
	SPIN(50000000 / shares);
}

static void *work(void *unused)
{
	first();
	second();
	return unused;
}

int main(int argc, char **argv)
{
	long threads = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
	pthread_t others[8];

	shares = threads * (argc > 2 ? strtol(argv[2], NULL, 10) : 1);
	if (shares < 1 || threads > 8)
		return 2;
	for (long i = 1; i < threads; i++)
		pthread_create(&others[i], NULL, work, NULL);
	work(NULL);
	for (long i = 1; i < threads; i++)
		pthread_join(others[i], NULL);
	return 0;
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * One CPU keeps calling a function, while another replaces the function's instruction and flushes
 * it as the architecture asks. The writer must then run what it wrote.
 */
#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>

#define REPLACEMENTS 300000

#define LOAD_RESULT 0x38600000 /* li r3, 0 */
#define RETURN	    0x4e800020 /* blr */
#define VALUE_MASK  0x7fff

static volatile uint32_t *code;
static atomic_bool caller_runs;

static unsigned int call(void)
{
	return ((unsigned int (*)(void))code)();
}

static void replace(unsigned int value)
{
	code[0] = LOAD_RESULT | value;
	asm volatile("dcbst 0,%0; sync; icbi 0,%0; sync; isync" : : "r"(code) : "memory");
}

static void move_to(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(1, "cannot move to CPU %d", cpu);
}

static void *keep_calling(void *unused)
{
	move_to(1);
	caller_runs = 1;
	for (;;)
		call();
	return unused;
}

int main(void)
{
	unsigned int stale = 0;
	pthread_t caller;

	code = mmap(NULL, 2 * sizeof(*code), PROT_READ | PROT_WRITE | PROT_EXEC,
		    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (code == MAP_FAILED)
		err(1, "cannot map the code");
	code[1] = RETURN;
	replace(0);
	move_to(0);
	if (pthread_create(&caller, NULL, keep_calling, NULL))
		errx(1, "cannot start the caller");
	while (!caller_runs)
		sched_yield();
	for (unsigned int i = 1; i <= REPLACEMENTS; i++) {
		replace(i & VALUE_MASK);
		stale += call() != (i & VALUE_MASK);
	}
	printf("%u of %u replaced instructions ran stale\n", stale, REPLACEMENTS);
	return stale > 0;
}

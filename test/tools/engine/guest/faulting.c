// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Runs TURNS turns of 64 instructions: faulting quiet|faults|prefixed|calls|flops TURNS. In each turn, the
 * second instruction takes a page fault, or makes a system call. A turn of "flops" has 10
 * floating-point operations: 2 before its fault, and 8 after it.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A system call keeps neither the count register nor these others. */
#define LOOP(first, second, third, step)                                                           \
	asm volatile(".p2align 6\n 1: " first "\n" second "\n" third "\n"                          \
		     ".rept 57\n nop\n .endr\n add %0,%0,%2\n addi %1,%1,-1\n cmpdi %1,0\n bne 1b" \
		     : "+b"(at), "+b"(turns)                                                       \
		     : "r"(step)                                                                   \
		     : "ctr", "xer", "cr0", "r0", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", \
		       "r11", "r12", "vs0", "memory")

/* POWER10's pli 3,0, which takes 8 bytes. */
#define PREFIXED ".long 0x06000000, 0x38600000"

int main(int argc, char **argv)
{
	size_t turns = argc == 3 ? strtoul(argv[2], NULL, 10) : 0, page = getpagesize();
	char *at = mmap(NULL, turns * page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (at == MAP_FAILED)
		return 2;
	madvise(at, turns * page, MADV_NOHUGEPAGE);
	if (!strcmp(argv[1], "calls"))
		LOOP("li 0,20", "sc", "nop", 0ul); /* getpid */
	else if (!strcmp(argv[1], "flops"))
		LOOP("fmadd 0,0,0,0", "ld 3,0(%0)", "xvmaddasp 0,0,0", page);
	else if (!strcmp(argv[1], "prefixed"))
		LOOP(PREFIXED, "ld 3,0(%0)", PREFIXED, page);
	else
		LOOP("nop", "ld 3,0(%0)", "nop", strcmp(argv[1], "quiet") ? page : 0);
	return 0;
}

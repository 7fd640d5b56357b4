// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Reads 128 MiB from the memory of one NUMA node: placed NODE */
#include <linux/mempolicy.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SIZE   (16ul << 20)
#define PASSES 8
#define LINE   128

int main(int argc, char **argv)
{
	unsigned long nodes = argc == 2 ? 1ul << strtoul(argv[1], NULL, 10) : 0;
	const volatile char *bytes;

	if (syscall(SYS_set_mempolicy, MPOL_BIND, &nodes, 8 * sizeof(nodes)))
		return 1;
	bytes = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE,
		     -1, 0);
	if (bytes == MAP_FAILED)
		return 1;
	for (size_t at = 0; at < PASSES * SIZE; at += LINE)
		(void)bytes[at % SIZE];
	return 0;
}

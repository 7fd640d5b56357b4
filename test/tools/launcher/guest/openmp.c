// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Prints the NUMA node of each of two OpenMP threads. It is linked dynamically, with libgomp. */
#include <sched.h>
#include <stdio.h>

int main(void)
{
	unsigned int nodes[2] = { 9, 9 };

#pragma omp parallel for num_threads(2) schedule(static, 1)
	for (int thread = 0; thread < 2; thread++)
		getcpu(NULL, &nodes[thread]);
	printf("threads on nodes %u and %u\n", nodes[0], nodes[1]);
	return 0;
}

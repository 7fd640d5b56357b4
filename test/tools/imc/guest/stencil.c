// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Smooths an array in parallel, and marks that work as a region. */
#include <imc-region.h>

#define POINTS (1 << 22) /* 32 MiB, which outgrows the caches */
#define SWEEPS 4

static double from[POINTS + 2], to[POINTS + 2];

/* Each point takes two additions and a multiplication. */
static void sweep(double *restrict new, const double *restrict old)
{
#pragma omp parallel for schedule(static)
	for (long i = 1; i <= POINTS; i++)
		new[i] = (old[i - 1] + old[i] + old[i + 1]) * (1.0 / 3);
}

int main(void)
{
	/* Linux places a page when it is first written, which should not be in the region. */
#pragma omp parallel for schedule(static)
	for (long i = 1; i <= POINTS; i++)
		from[i] = to[i] = (double)i;

	for (int i = 0; i < SWEEPS; i++) {
		imc_region_begin("sweep");
		sweep(i % 2 ? from : to, i % 2 ? to : from);
		imc_region_end("sweep");
	}
	return from[POINTS / 2] > 0 ? 0 : 1;
}

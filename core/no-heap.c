// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* liblzma refers to these functions, but uses the allocator that core/lib/xz.c gives it. */
#include <stdint.h>
#include <stdlib.h>

#include "fatal.h"

void *malloc(size_t size)
{
	fatal("malloc(%zu), but there is no heap", size);
}

void *calloc(size_t count, size_t size)
{
	fatal("calloc(%zu, %zu), but there is no heap", count, size);
}

void free(void *block)
{
	if (block)
		fatal("free(0x%lx), but there is no heap", (uint64_t)block);
}

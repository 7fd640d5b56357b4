// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* An open-addressed hash set of strings that it does not own. */
#include "name-set.h"

#include <stdint.h>
#include <string.h>

#define FNV_BASIS 2166136261u
#define FNV_PRIME 16777619u

void name_set_init(struct name_set *set, const char **slots, size_t count, char end)
{
	size_t size = 2;

	while (size < 2 * count)
		size *= 2;
	memset(slots, 0, size * sizeof(*slots));
	*set = (struct name_set){ slots, size - 1, end };
}

bool name_set_add(struct name_set *set, const char *name)
{
	uint32_t hash = FNV_BASIS;
	size_t length, slot;

	for (length = 0; name[length] && name[length] != set->end; length++)
		hash = (hash ^ (uint8_t)name[length]) * FNV_PRIME;

	for (slot = (hash ^ hash >> 16) & set->mask; set->slots[slot];
	     slot = (slot + 1) & set->mask) {
		const char *other = set->slots[slot];

		if (!strncmp(other, name, length) && (!other[length] || other[length] == set->end))
			return false;
	}
	set->slots[slot] = name;
	return true;
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* A hash set with open addressing. */
#include "name-set.h"

#include <stdint.h>
#include <string.h>

#define FNV_BASIS 2166136261u
#define FNV_PRIME 16777619u

/* The part of a name that is compared: some of its text, and then a unit address or 0. */
struct key {
	size_t length;
	uint64_t address;
	uint32_t hash;
};

/* Reads hexadecimal as skiboot does: 0x is optional, no digit means 0, and overflow wraps. */
static bool read_address(const char *text, uint64_t *address)
{
	uint64_t value = 0;

	if (text[0] == '0' && text[1] == 'x')
		text += 2;
	for (; *text; text++) {
		unsigned int digit = *text - '0', letter = (*text | 0x20) - 'a';

		if (digit > 9 && letter > 5)
			return false;
		value = value << 4 | (digit <= 9 ? digit : letter + 10);
	}
	*address = value;
	return true;
}

static struct key key_of(const char *name, enum name_rule rule)
{
	struct key key = { .hash = FNV_BASIS };
	bool has_more = true;

	for (; has_more && name[key.length]; key.length++) {
		if (name[key.length] == '@' && rule == SAME_UP_TO_ADDRESS)
			break;
		if (name[key.length] == '@' && rule == SAME_NODE)
			has_more = !read_address(name + key.length + 1, &key.address);
		key.hash = (key.hash ^ (uint8_t)name[key.length]) * FNV_PRIME;
	}
	key.hash = (key.hash ^ (uint32_t)key.address ^ (uint32_t)(key.address >> 32)) * FNV_PRIME;
	return key;
}

void timc_name_set_init(struct name_set *set, const char **slots, size_t count, enum name_rule rule)
{
	size_t size = 2;

	while (size < 2 * count)
		size *= 2;
	memset(slots, 0, size * sizeof(*slots));
	*set = (struct name_set){ slots, size - 1, rule };
}

bool timc_name_set_add(struct name_set *set, const char *name)
{
	struct key key = key_of(name, set->rule);
	size_t slot = (key.hash ^ key.hash >> 16) & set->mask;

	for (; set->slots[slot]; slot = (slot + 1) & set->mask) {
		struct key other;

		if (strncmp(set->slots[slot], name, key.length) != 0)
			continue;
		other = key_of(set->slots[slot], set->rule);
		if (other.length == key.length && other.address == key.address)
			return false;
	}
	set->slots[slot] = name;
	return true;
}

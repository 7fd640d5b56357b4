/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* A set of names, for finding duplicates in a catalog in linear time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct name_set {
	const char **slots;
	size_t mask;
	char end;
};

/*
 * Makes an empty set for up to @count names, which end at their first @end
 * character or NUL. @slots needs twice @count entries, up to a power of two.
 */
void name_set_init(struct name_set *set, const char **slots, size_t count, char end);

/* False if the name is in the set already. */
bool name_set_add(struct name_set *set, const char *name);

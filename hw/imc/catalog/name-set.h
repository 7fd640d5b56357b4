/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* A set of names, to find duplicates in linear time. It does not own the strings. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* When two names count as the same. */
enum name_rule {
	SAME_TEXT,
	SAME_UP_TO_ADDRESS, /* nx@0 and nx@8 would both become the PMU nest_nx_imc */
	SAME_NODE, /* skiboot compares unit addresses as numbers, so event@8 is event@08 */
};

struct name_set {
	const char **slots;
	size_t mask;
	enum name_rule rule;
};

/* Makes room for @count names. @slots must have twice that many, rounded up to a power of two. */
void timc_name_set_init(struct name_set *set, const char **slots, size_t count,
			enum name_rule rule);

/* Returns false if the set already has the name. */
bool timc_name_set_add(struct name_set *set, const char *name);

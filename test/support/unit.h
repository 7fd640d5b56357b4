/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* cmocka, with tests that register themselves so that none is left unlisted. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lib/reason.h"

#define TEST(claim)                                                   \
	static void claim(void **state);                              \
	__attribute__((constructor)) static void add_##claim(void)    \
	{                                                             \
		unit_add((struct CMUnitTest)cmocka_unit_test(claim)); \
	}                                                             \
	static void claim(__attribute__((unused)) void **state)

/* Walks @item over pointers to the elements of @array. */
#define for_each_item(item, array)                                                           \
	for (__typeof__ (&(array)[0])(item) = (array); (item) < (array) + ARRAY_SIZE(array); \
	     (item)++)

/* @call must fail, with @words in the reason that it puts in unit_why. */
#define assert_refused(call, words) \
	(unit_why.text[0] = '\0', unit_check_refusal(call, words, __FILE__, __LINE__))

extern struct reason unit_why;

void unit_add(struct CMUnitTest test);
void unit_check_refusal(bool accepted, const char *words, const char *file, int line);

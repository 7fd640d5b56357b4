// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The numbers that users type, and the arithmetic of intervals. */
#include "external/common/number.h"
#include "external/common/pacing.h"
#include "unit.h"

TEST(a_number_is_decimal_or_hexadecimal_but_never_octal)
{
	uint64_t number;

	assert_true(parse_number("010", &number) && number == 10);
	assert_true(parse_number("0x1F", &number) && number == 31);
	assert_true(parse_number("18446744073709551615", &number) && number == UINT64_MAX);
}

TEST(a_number_with_anything_around_it_or_over_64_bits_is_refused)
{
	static const char *const texts[] = { "",   "0x", "-1",	  "+1",
					     " 1", "1k", "0x0x1", "18446744073709551616" };
	uint64_t number;

	for (size_t i = 0; i < sizeof(texts) / sizeof(texts[0]); i++)
		assert_false(parse_number(texts[i], &number));
}

TEST(a_range_of_numbers_includes_both_ends)
{
	uint64_t number;

	assert_false(parse_number_within("1", 2, 3, &number));
	assert_true(parse_number_within("2", 2, 3, &number));
	assert_true(parse_number_within("3", 2, 3, &number));
	assert_false(parse_number_within("4", 2, 3, &number));
}

TEST(ticks_that_were_missed_are_skipped)
{
	double now = seconds_now();

	assert_int_equal((long)(next_tick(now - 2500, 1000) - now + 0.5), 500);
}

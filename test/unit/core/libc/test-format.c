// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The firmware's snprintf() against the C library's, and reasons as plain text. */
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "unit.h"

int firmware_vsnprintf(char *text, size_t room, const char *format, va_list args);

/* In every room from none to plenty. */
PRINTF_LIKE(1) static void assert_same(const char *format, ...)
{
	char ours[80], theirs[80];

	for (size_t room = 0; room < sizeof(ours); room++) {
		va_list args, same_args;
		int length, expected;

		memset(ours, '#', sizeof(ours));
		memset(theirs, '#', sizeof(theirs));
		va_start(args, format);
		va_copy(same_args, args);
		length = firmware_vsnprintf(ours, room, format, args);
		expected = vsnprintf(theirs, room, format, same_args);
		va_end(same_args);
		va_end(args);
		assert_int_equal(length, expected);
		assert_memory_equal(ours, theirs, sizeof(ours));
	}
}

TEST(conversions_match_the_c_library)
{
	assert_same("%s, %c and 100%%%s", "text", 'c', "");
	assert_same("%d %d %d %u %x", 0, INT_MIN, INT_MAX, UINT_MAX, UINT_MAX);
	assert_same("%ld %lu %lx %zu", LONG_MIN, ULONG_MAX, ULONG_MAX, sizeof(int));
}

TEST(widths_match_the_c_library)
{
	assert_same("%08x %016lx %5u %2u %05d", 0xabcu, 1ul, 42u, 12345u, -42);
	assert_same("%5d", -42);
}

TEST(a_reason_is_printable_and_cut_to_fit)
{
	reason_set(&unit_why, "%s", "a\n\033\x7f\xff~");
	assert_string_equal(unit_why.text, "a???"
					   "?~");
	reason_set(&unit_why, "%500d", 1);
	assert_int_equal(strlen(unit_why.text), sizeof(unit_why.text) - 1);
}

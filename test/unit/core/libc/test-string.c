// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Compares the firmware's string functions with the C library's, at every alignment. */
#include <stdlib.h>
#include <string.h>

#include "unit.h"

#define ALIGNMENTS 8
#define SIZE_LIMIT 34 /* four words, and some bytes more */
/* A shape is a pair of an alignment and a size. */
#define SHAPES (ALIGNMENTS * (SIZE_LIMIT + 1))

__typeof__(memchr) firmware_memchr;
__typeof__(memcmp) firmware_memcmp;
__typeof__(memcpy) firmware_memcpy;
__typeof__(memmove) firmware_memmove;
__typeof__(memset) firmware_memset;
__typeof__(strchr) firmware_strchr;
__typeof__(strcmp) firmware_strcmp;
__typeof__(strlen) firmware_strlen;
__typeof__(strncmp) firmware_strncmp;
__typeof__(strnlen) firmware_strnlen;
__typeof__(strrchr) firmware_strrchr;

/* The bytes under test end where their allocation does, so that ASan sees any overrun. */
struct sample {
	char *block;
	char *bytes;
};

#define SAMPLE __attribute__((cleanup(free_sample))) struct sample

static void free_sample(struct sample *sample)
{
	free(sample->block);
}

/* No byte is 0, about half are above 0x7f, and they repeat after 23. */
static struct sample make_bytes(size_t offset, size_t size)
{
	char *block = malloc(offset + size);

	memset(block, '#', offset);
	for (size_t i = 0; i < size; i++)
		block[offset + i] = (char)(1 + i % 23 * 11);
	return (struct sample){ block, block + offset };
}

static struct sample make_text(size_t offset, size_t length)
{
	struct sample text = make_bytes(offset, length + 1);

	text.bytes[length] = '\0';
	return text;
}

static int sign(int number)
{
	return (number > 0) - (number < 0);
}

TEST(memcpy_copies_between_all_alignments)
{
	for (size_t shape = 0; shape < SHAPES; shape++) {
		size_t offset = shape % ALIGNMENTS, size = shape / ALIGNMENTS;

		for (size_t from_offset = 0; from_offset < ALIGNMENTS; from_offset++) {
			SAMPLE from = make_bytes(from_offset, size);
			SAMPLE to = make_bytes(offset, size), expected = make_bytes(offset, size);

			memset(to.bytes, 0, size);
			assert_ptr_equal(firmware_memcpy(to.bytes, from.bytes, size), to.bytes);
			assert_memory_equal(to.block, expected.block, offset + size);
		}
	}
}

TEST(memmove_matches_the_c_library_for_every_overlap)
{
	for (size_t shape = 0; shape < SHAPES; shape++) {
		size_t from = shape % ALIGNMENTS, size = shape / ALIGNMENTS;

		for (size_t to = 0; to <= ALIGNMENTS + SIZE_LIMIT; to++) {
			size_t room = (from > to ? from : to) + size;
			SAMPLE ours = make_bytes(0, room), theirs = make_bytes(0, room);

			assert_ptr_equal(firmware_memmove(ours.bytes + to, ours.bytes + from, size),
					 ours.bytes + to);
			memmove(theirs.bytes + to, theirs.bytes + from, size);
			assert_memory_equal(ours.bytes, theirs.bytes, room);
		}
	}
}

TEST(memset_stores_the_low_byte_of_its_value)
{
	static const int values[] = { 0, 'x', 0x80, -2, 0x1234 };

	for (size_t shape = 0; shape < SHAPES; shape++) {
		size_t offset = shape % ALIGNMENTS, size = shape / ALIGNMENTS;

		for_each_item(value, values) {
			SAMPLE ours = make_bytes(offset, size), theirs = make_bytes(offset, size);

			assert_ptr_equal(firmware_memset(ours.bytes, *value, size), ours.bytes);
			memset(theirs.bytes, *value, size);
			assert_memory_equal(ours.block, theirs.block, offset + size);
		}
	}
}

TEST(strlen_and_strnlen_stop_at_the_terminator_or_the_limit)
{
	for (size_t shape = 0; shape < SHAPES; shape++) {
		size_t offset = shape % ALIGNMENTS, length = shape / ALIGNMENTS;
		SAMPLE text = make_text(offset, length), unterminated = make_bytes(offset, length);

		assert_int_equal(firmware_strlen(text.bytes), length);
		assert_int_equal(firmware_strnlen(text.bytes, SIZE_MAX), length);
		assert_int_equal(firmware_strnlen(unterminated.bytes, length), length);
		for (size_t most = 0; most <= length + 1; most++)
			assert_int_equal(firmware_strnlen(text.bytes, most),
					 strnlen(text.bytes, most));
	}
}

TEST(memchr_strchr_and_strrchr_match_the_c_library_for_every_byte)
{
	for (size_t shape = 0; shape < SHAPES; shape++) {
		size_t offset = shape % ALIGNMENTS, length = shape / ALIGNMENTS;
		SAMPLE sample = make_text(offset, length);
		const char *text = sample.bytes;

		for (int c = -128; c <= 256; c++) {
			assert_ptr_equal(firmware_memchr(text, c, length), memchr(text, c, length));
			assert_ptr_equal(firmware_memchr(text, c, length + 1),
					 memchr(text, c, length + 1));
			assert_ptr_equal(firmware_strchr(text, c), strchr(text, c));
			assert_ptr_equal(firmware_strrchr(text, c), strrchr(text, c));
		}
	}
}

static void assert_same_order(const char *a, const char *b, size_t size)
{
	assert_int_equal(sign(firmware_strcmp(a, b)), sign(strcmp(a, b)));
	for (size_t most = 0; most <= size; most++) {
		assert_int_equal(sign(firmware_memcmp(a, b, most)), sign(memcmp(a, b, most)));
		assert_int_equal(sign(firmware_strncmp(a, b, most)), sign(strncmp(a, b, most)));
	}
	assert_int_equal(sign(firmware_strncmp(a, b, SIZE_MAX)), sign(strcmp(a, b)));
}

/* Tries the texts equal, and then with a lower, a higher or a zero byte at each place. */
static void compare_with_each_change(const char *text, char *copy, size_t length)
{
	static const char changes[] = { 0, 1, 0x7f, (char)0x80, (char)0xff };

	assert_same_order(text, copy, length + 1);
	for (size_t at = 0; at < length; at++) {
		for_each_item(change, changes) {
			copy[at] = *change;
			assert_same_order(text, copy, length + 1);
			assert_same_order(copy, text, length + 1);
		}
		copy[at] = text[at];
	}
}

TEST(memcmp_strcmp_and_strncmp_order_as_the_c_library_does)
{
	for (size_t shape = 0; shape < SHAPES; shape++) {
		size_t offset = shape % ALIGNMENTS, length = shape / ALIGNMENTS;

		for (size_t copy_offset = 0; copy_offset < ALIGNMENTS; copy_offset++) {
			SAMPLE text = make_text(offset, length),
			       copy = make_text(copy_offset, length);

			compare_with_each_change(text.bytes, copy.bytes, length);
		}
	}
}

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* What the tests of samples and reports share. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "unit.h"

/* A seeded generator, so that a failure repeats. */
static inline uint64_t next_random(unsigned short seed[3])
{
	return (uint64_t)jrand48(seed) << 32 ^ (uint32_t)jrand48(seed);
}

/* What @call prints to the stream "out". Free it. */
#define PRINTED(call)                                       \
	({                                                  \
		char *text_;                                \
		size_t size_;                               \
		FILE *out = open_memstream(&text_, &size_); \
		call;                                       \
		fclose(out);                                \
		text_;                                      \
	})

/* A sample as json or csv. Free it. */
#define SAMPLE_AS(in, sample, is_first)                                                          \
	PRINTED(report_sample(&(struct report){ out, format_as_##in, .has_begun = !(is_first) }, \
			      sample))

/* A failure shows the whole text. */
#define assert_contains(text, part) assert_string_equal(strstr(text, part) ? (part) : (text), part)

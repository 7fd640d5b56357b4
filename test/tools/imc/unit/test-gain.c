// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* From two readings to a gain or a reason. */
#include "external/imc/sample/gain.h"
#include "samples.h"

TEST(a_counter_gains_what_was_added_even_across_a_wrap)
{
	unsigned short seed[3] = { 1 };

	for (int i = 0; i < 10000; i++) {
		uint64_t added = i ? next_random(seed) >> (1 + i % 63) : 0;
		struct tally before = { .count = next_random(seed), .gaps = i };
		struct tally now = { .count = before.count + added, .gaps = i };
		struct gain gain = gain_between(&before, &now);

		assert_int_equal(gain.gap, GAP_NONE);
		assert_int_equal(gain.count, added);
	}
}

TEST(a_counter_that_went_back_has_a_reason_and_no_gain)
{
	unsigned short seed[3] = { 2 };

	for (int i = 0; i < 10000; i++) {
		struct tally before = { .count = next_random(seed) };
		struct tally now = { .count = before.count - 1 -
					      (next_random(seed) >> (1 + i % 63)) };
		struct gain gain = gain_between(&before, &now);

		assert_int_equal(gain.gap, GAP_WENT_BACK);
		assert_int_equal(gain.count, 0);
	}
}

TEST(a_new_counter_has_no_gain)
{
	struct gain gain = gain_between(NULL, &(struct tally){ .count = 7 });

	assert_int_equal(gain.gap, GAP_WAS_OFFLINE);
	assert_int_equal(gain.count, 0);
}

TEST(a_gap_between_the_readings_is_named_and_what_was_counted_is_kept)
{
	struct gain gain = gain_between(&(struct tally){ .count = 5, .gaps = 1 },
					&(struct tally){ .count = 8, .gaps = 2 });

	assert_int_equal(gain.gap, GAP_INTERRUPTED);
	assert_int_equal(gain.count, 3);
}

TEST(the_present_gap_comes_before_any_other_reason)
{
	struct tally now = { .gap = GAP_OFFLINE, .gaps = 1 };

	assert_int_equal(gain_between(NULL, &now).gap, GAP_OFFLINE);
	assert_int_equal(gain_between(&(struct tally){ .count = 9 }, &now).gap, GAP_OFFLINE);
}

TEST(every_gap_has_a_text_of_its_own)
{
	assert_null(gap_text(GAP_NONE));
	for (enum gap gap = GAP_NONE + 1; gap < GAPS; gap++) {
		assert_non_null(gap_text(gap));
		for (enum gap other = GAP_NONE + 1; other < gap; other++)
			assert_string_not_equal(gap_text(gap), gap_text(other));
	}
}

TEST(a_node_s_numbers_keep_their_published_meanings)
{
	static const enum gap published[] = {
		GAP_NONE,	 GAP_OFFLINE,	    GAP_WAS_OFFLINE,   GAP_NO_NEST,
		GAP_UNMAPPED,	 GAP_NO_NEST_EVENT, GAP_NO_CORE_EVENT, GAP_NEST_STOPPED,
		GAP_WENT_BACK,	 GAP_NOT_SERVED,    GAP_NOT_MODELLED,  GAP_LENT,
		GAP_CORES_TAKEN, GAP_CORES_LOCKED,  GAP_CORE_STOPPED,  GAP_NOT_STARTED,
		GAP_NOT_POSTED,	 GAP_LOST_THREAD,
	};

	for (uint32_t number = 0; number < 100; number++)
		assert_int_equal(gap_from_node(number),
				 number < ARRAY_SIZE(published) ? published[number] : GAP_UNKNOWN);
	assert_int_equal(gap_from_node(UINT32_MAX), GAP_UNKNOWN);
}

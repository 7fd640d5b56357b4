// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* How imc verify judges what it has counted. */
#include "external/imc/verify/verify.h"
#include "unit.h"

TEST(a_count_matches_only_within_its_tolerance_and_only_an_absent_pmu_is_excused)
{
	static struct {
		struct finding finding;
		struct score score;
	} cases[] = {
		{ { .expected = 100, .counted = 109, .tolerance = 0.1 }, { .matched = 1 } },
		{ { .expected = 100, .counted = 91, .tolerance = 0.1 }, { .matched = 1 } },
		{ { .expected = 100, .counted = 111, .tolerance = 0.1 }, { .mismatched = 1 } },
		{ { .expected = 100, .counted = 89, .tolerance = 0.1 }, { .mismatched = 1 } },
		{ { .expected = 0, .counted = 0, .tolerance = 0.1 }, { .mismatched = 1 } },
		{ { .missing = "no memory" }, { .unchecked = 1 } },
		{ { .missing = "no event", .is_absent = true }, { 0 } },
	};

	for_each_item(each, cases) {
		struct score score = findings_score(&(struct findings){ &each->finding, 1 });

		assert_memory_equal(&score, &each->score, sizeof(score));
	}
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The machines that the component takes, and the memory that it needs for them. */
#include "catalog-rig.h"

static const struct timc_chip chips[] = { { .id = 0 }, { .id = 8 } };
static const struct timc_thread threads[] = { { 0x000, 0, 4 }, { 0x810, 8, 4 } };

static size_t size_for(uint32_t pvr, const struct timc_chip *two_chips,
		       const struct timc_thread *two_threads)
{
	return timc_state_size(&(struct timc_machine){ pvr, two_chips, 2, two_threads, 2 });
}

TEST(an_unknown_processor_has_no_imc)
{
	assert_int_not_equal(size_for(FAKE_POWER9, chips, threads), 0);
	assert_int_equal(size_for(0x004d0200, chips, threads), 0);
}

TEST(a_machine_whose_lists_break_the_rules_has_no_imc)
{
	static const struct timc_chip bad_chips[][2] = {
		{ { .id = 0 }, { .id = 64 } },
		{ { .id = 8 }, { .id = 0 } },
		{ { .id = 0 }, { .id = 0 } },
		{ { .id = 0 }, { .id = 7 } },
	};
	static const struct timc_thread bad_threads[][2] = {
		{ { 0, 0, 4 }, { 0, 0, 4 } },
		{ { 4, 0, 4 }, { 0, 0, 4 } },
		{ { 0, 0, 4 }, { 0x4000, 8, 4 } },
	};

	for_each_item(two, bad_chips)
		assert_int_equal(size_for(FAKE_POWER9, *two, threads), 0);
	for_each_item(two, bad_threads)
		assert_int_equal(size_for(FAKE_POWER9, chips, *two), 0);
	assert_int_equal(timc_state_size(&(struct timc_machine){ FAKE_POWER9, chips, 2, NULL, 0 }),
			 0);
}

TEST(a_machine_of_one_core_needs_under_300_bytes)
{
	assert_in_range(
		timc_state_size(&(struct timc_machine){ FAKE_POWER9, chips, 1, threads, 1 }), 1,
		300);
}

TEST(sparse_chip_ids_up_to_63_reach_their_own_chips_and_are_published)
{
	static const uint64_t ids[] = { 0, 17, 63 };

	build_sample();
	fake_machine_build(
		&(struct fake_machine){ .pvr = FAKE_POWER10, .chips = 1ul << 17 | 1ul << 63 });
	for_each_fake_chip(chip) {
		fake_nest_set(chip->id, FAKE_NEST_STATUS, 1);
		fake_nest_set(chip->id, FAKE_NEST_VECTOR, UINT64_MAX);
	}
	publish();
	assert_words(unit("nx"), "chip-id", 4, ids, 3);
	assert_non_null(property(0, "imc_nest_chip_3f", NULL));

	assert_init(CORE, PAGE, 0x3f7f, SUCCESS);
	assert_int_equal(writes_of(63, 0x2701168b, PAGE), 1);
	assert_init(CORE, PAGE, 0x3e7f, PARAMETER);
	assert_init(CORE, PAGE, 0x3f80, PARAMETER);
}

TEST(cores_with_the_same_number_on_neighbouring_chips_are_kept_apart)
{
	boot(&(struct fake_machine){ .pvr = FAKE_POWER9, .chips = 3, .cores = 1 });
	assert_init(CORE, PAGE, 0, SUCCESS);
	assert_start(CORE, 0x100, WRONG_STATE);
}

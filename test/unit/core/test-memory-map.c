// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Which addresses count as the OS's RAM. */
#include <string.h>

#include "fake-ram.h"
#include "imc-rig.h"
#include "layout.h"
#include "lib/bits.h"
#include "memory-map.h"

#define GIB (1024 * MIB)

#define add_ram(start, size, chip) memory_add_ram(start, size, chip, &unit_why)

TEST(every_range_is_judged_as_a_map_of_single_bytes_would_judge_it)
{
	/* Out of order, touching, and with reservations at edges and across a seam. */
	static const char map[] = "..#ooo##ooo#....oo..###.o.";

	memory_reset();
	assert_true(add_ram(16, 2, 0) && add_ram(7, 5, 1) && add_ram(2, 5, 0) &&
		    add_ram(24, 1, 0) && add_ram(20, 3, 0));
	assert_true(memory_reserve("a", 6, 2) && memory_reserve("b", 2, 1) &&
		    memory_reserve("c", 11, 1) && memory_reserve("d", 20, 3));
	for (size_t start = 0; map[start]; start++)
		for (size_t size = 1; size < 8; size++)
			assert_int_equal(memory_is_os_ram(start, size),
					 strspn(map + start, "o") >= size);
}

TEST(ranges_that_wrap_or_meet_no_ram_are_not_ram)
{
	memory_reset();
	assert_false(memory_is_os_ram(0, 1));
	assert_true(add_ram(0, GIB, 0));
	assert_false(memory_is_os_ram(8, UINT64_MAX));
	assert_false(memory_is_os_ram(UINT64_MAX, 1));
	assert_false(memory_is_os_ram(UINT64_MAX - 7, 16));
}

TEST(bad_ram_is_refused_with_its_reason)
{
	memory_reset();
	assert_true(add_ram(GIB, GIB, 0));
	assert_refused(add_ram(2 * GIB - 1, 2, 0), "overlaps");
	assert_refused(add_ram(0, 4 * GIB, 0), "overlaps");
	assert_refused(add_ram(4 * GIB, UINT64_MAX, 0), "address space");
	assert_refused(add_ram(UINT64_MAX, 1, 0), "address space");
	assert_false(memory_is_os_ram(2 * GIB, 1));
}

TEST(a_map_filled_to_both_limits_still_answers_and_takes_no_more)
{
	memory_reset();
	for (uint64_t i = 0; i < RAM_RANGE_LIMIT; i++)
		assert_true(add_ram(i * GIB, MIB, 0));
	for (uint64_t i = 0; i < RESERVATION_LIMIT; i++)
		assert_true(memory_reserve("hole", i * GIB + KIB, KIB));
	assert_refused(add_ram(99 * GIB, MIB, 0), "more than");
	assert_false(memory_reserve("one more", 0, 1));
	for (uint64_t i = 0; i < RAM_RANGE_LIMIT; i++) {
		assert_true(memory_is_os_ram(i * GIB, KIB));
		assert_int_equal(memory_is_os_ram(i * GIB, MIB), i >= RESERVATION_LIMIT);
		assert_true(memory_is_os_ram(i * GIB + MIB - 1, 1));
	}
}

TEST(only_the_oss_ram_can_be_reserved_and_reservations_are_listed)
{
	memory_reset();
	assert_true(add_ram(0, GIB, 0) && memory_reserve("first", MIB, KIB));
	assert_false(memory_reserve("overlapping", MIB - 1, 2));
	assert_false(memory_reserve("outside", GIB - 1, 2));
	assert_false(memory_reserve("empty", 0, 0));
	assert_string_equal(memory_reservation(0)->name, "first");
	assert_int_equal(memory_reservation(0)->start, MIB);
	assert_int_equal(memory_reservation(0)->size, KIB);
	assert_null(memory_reservation(1));
}

TEST(a_claim_is_the_highest_aligned_block_on_the_chip_or_else_anywhere)
{
	memory_reset();
	assert_true(add_ram(0, GIB, 0) && add_ram(GIB, GIB + MIB, 1));
	assert_int_equal(memory_claim("a", 4 * MIB, 0), GIB - 4 * MIB);
	assert_int_equal(memory_claim("b", 4 * MIB, 1), 2 * GIB - 4 * MIB);
	assert_int_equal(memory_claim("c", 4 * MIB, 2), 2 * GIB - 8 * MIB);
	assert_false(memory_is_os_ram(GIB - 1, 1));
}

TEST(a_claim_between_two_addresses_stays_there)
{
	memory_reset();
	assert_true(add_ram(0, GIB, 0));
	assert_int_equal(memory_claim_between("a", 4 * MIB, 7 * MIB, 17 * MIB), 12 * MIB);
	assert_int_equal(memory_claim_between("b", 4 * MIB, 7 * MIB, 17 * MIB), 8 * MIB);
	assert_int_equal(memory_claim_between("c", 4 * MIB, 7 * MIB, 17 * MIB), 0);
}

TEST(a_claim_never_takes_what_boot_is_using)
{
	memory_reset();
	assert_true(add_ram(0, SCRATCH_END, 0));
	assert_int_equal(memory_claim("a", 4 * MIB, 0), 0);
}

TEST(a_buffer_may_be_real_or_in_the_linear_map_but_must_be_the_oss)
{
	static const uint64_t bad[] = { 0,
					FIRMWARE_BASE - 7,
					FIRMWARE_BASE,
					FAKE_RAM_SIZE - 8,
					FAKE_RAM_SIZE,
					1ul << 56 | PAGE };
	const uint64_t linear = 0xc000000000000000;

	boot(machines);
	assert_ptr_equal(os_buffer(PAGE + 1, 8), real_pointer(PAGE + 1));
	assert_ptr_equal(os_buffer(linear + PAGE, 8), real_pointer(PAGE));
	assert_non_null(os_buffer(FIRMWARE_BASE - 8, 8));
	assert_null(os_buffer(PAGE, UINT64_MAX));
	assert_null(os_buffer(0x8000000000000000 + PAGE, 8));
	for_each_item(address, bad) {
		assert_null(os_buffer(*address, 8));
		assert_null(os_buffer(linear + *address, 8));
	}
}

#define loader_reserves(start, size) memory_add_loader_reservation(start, size, &unit_why)

TEST(any_two_loader_reservations_remove_just_their_bytes_from_the_ram)
{
	static const char ram[] = ".ooo.oo..o.";
	const size_t n = sizeof(ram) - 1;

	for (size_t i = 0; i < n * n * n * n; i++) {
		size_t a = i % n, a_size = i / n % n;
		size_t b = i / n / n % n, b_size = i / n / n / n;

		memory_reset();
		assert_true(add_ram(1, 3, 0) && add_ram(5, 2, 0) && add_ram(9, 1, 0));
		assert_true(loader_reserves(a, a_size) && loader_reserves(b, b_size));
		for (size_t at = 0; at < n; at++)
			assert_int_equal(memory_is_os_ram(at, 1),
					 ram[at] == 'o' && at - a >= a_size && at - b >= b_size);
	}
}

TEST(a_claim_avoids_what_the_loader_reserved)
{
	memory_reset();
	assert_true(add_ram(0, GIB, 0) && loader_reserves(GIB - 1, GIB) &&
		    loader_reserves(GIB - 8 * MIB, 1));
	assert_int_equal(memory_claim("a", 4 * MIB, 0), GIB - 12 * MIB);
}

TEST(a_loader_reservation_that_overlaps_a_range_we_need_is_named)
{
	memory_reset();
	assert_true(loader_reserves(0x100, 0x10));
	assert_true(memory_check_unreserved("us", 0, 0x100, &unit_why));
	assert_true(memory_check_unreserved("us", 0x110, 1, &unit_why));
	assert_refused(memory_check_unreserved("us", 0, 0x101, &unit_why),
		       "at 0x100, 0x10 long, overlaps us at 0x0 to 0x100");
	assert_refused(memory_check_unreserved("us", 0x10f, 1, &unit_why), "overlaps");
}

TEST(loader_reservations_that_wrap_or_are_too_many_are_refused)
{
	memory_reset();
	assert_refused(loader_reserves(2, UINT64_MAX - 1), "address space");
	for (uint64_t i = 0; i < LOADER_RESERVATION_LIMIT; i++)
		assert_true(loader_reserves(i, 1) && loader_reserves(i, 1));
	assert_refused(loader_reserves(0, 2), "more than 128 reservations");
}

static void cut_ram_into_the_most_pieces(void)
{
	memory_reset();
	assert_true(add_ram(0, GIB, 0));
	for (uint64_t i = 1; i < RAM_PIECE_LIMIT; i++)
		assert_true(loader_reserves(i * MIB, 1));
}

TEST(ram_cut_into_the_most_pieces_leaves_room_for_our_own_reservations)
{
	cut_ram_into_the_most_pieces();
	for (uint64_t i = 0; i < RESERVATION_LIMIT; i++)
		assert_true(memory_reserve("ours", i * MIB + KIB, 1));
	assert_true(memory_is_os_ram(GIB - 1, 1));
	assert_false(memory_is_os_ram(KIB, 1));

	cut_ram_into_the_most_pieces();
	assert_refused(loader_reserves(KIB, 1), "more than 40 pieces");
}

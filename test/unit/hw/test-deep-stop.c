// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Telemark's writer of the restore tables. test/boot/client/deep-stop.c tries both layouts. */
#include "deep-stop.h"
#include "fake-ram.h"
#include "imc-rig.h"
#include "lib/byte-order.h"

#define EVENT_MASK 0x24010aa8
#define PDBAR	   0x1101220b
#define CORE_TABLE 0x240400
#define QUAD_TABLE 0x121000

static uint64_t homer;

static void boot_offering(const struct fake_machine *machine)
{
	deep_stop_is_offered = false;
	boot(machine);
	homer = chip_find(CHIP)->homer;
	deep_stop_offer();
}

static void set_word(uint32_t offset, uint32_t value)
{
	store_be(real_pointer(homer + offset), sizeof(be32), value);
}

TEST(a_second_init_replaces_the_page_in_the_quads_table)
{
	boot_offering(machines);
	assert_init(CORE, PAGE, PIR, SUCCESS);
	assert_init(CORE, OTHER_PAGE, PIR, SUCCESS);
	assert_int_equal(fake_ram_load(homer + QUAD_TABLE), 0xdeaddeadul << 32 | PDBAR);
	assert_int_equal(fake_ram_load(homer + QUAD_TABLE + 8), OTHER_PAGE);
	assert_int_equal(fake_ram_load(homer + QUAD_TABLE + 16), 0);
	assert_int_equal((uint32_t)fake_ram_load(homer + CORE_TABLE), EVENT_MASK);
}

TEST(an_entry_that_a_dead_thread_only_claimed_is_passed_over)
{
	boot_offering(machines);
	fake_ram_store(homer + QUAD_TABLE, 0xdeaddead60000000);
	assert_init(CORE, PAGE, PIR, SUCCESS);
	assert_int_equal(fake_ram_load(homer + QUAD_TABLE + 24), PAGE);
}

TEST(a_limit_in_homer_that_cannot_be_true_fails_init)
{
	static const uint32_t limits[][2] = { { 0x200050, 17 }, { 0x100068, 256 } };

	for_each_item(limit, limits) {
		boot_offering(machines);
		set_word(0x10001c, 3);
		set_word((*limit)[0], (*limit)[1]);
		assert_init(CORE, PAGE, PIR, HARDWARE);
		assert_true(fake_log_contains("HOMER has no valid restore table"));
	}
}

TEST(a_reboot_leaves_no_entry_of_the_boot_before)
{
	boot_offering(machines);
	assert_init(CORE, PAGE, PIR, SUCCESS);
	deep_stop_offer();
	assert_int_equal(fake_ram_load(homer + QUAD_TABLE), 0);
	assert_int_equal(fake_ram_load(homer + CORE_TABLE), 0);
}

TEST(machines_that_cannot_have_deep_stop_states_say_why_and_keep_nothing)
{
	static const struct {
		struct fake_machine machine;
		const char *reason;
	} cases[] = {
		{ { .pvr = FAKE_POWER10, .chips = 1 << CHIP }, "only POWER9" },
		{ { .pvr = FAKE_POWER9_FUSED, .chips = 1 << CHIP }, "fused cores" },
		{ { .pvr = FAKE_POWER9, .chips = 1 << CHIP, .chips_without_homer = 1 },
		  "no HOMER" },
	};

	for_each_item(c, cases) {
		boot_offering(&c->machine);
		assert_true(fake_log_contains(c->reason));
		assert_init(CORE, PAGE, PIR, SUCCESS);
		assert_int_equal(fake_ram_load(homer + QUAD_TABLE), 0);
	}
}

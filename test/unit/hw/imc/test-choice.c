// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Choosing between the catalog that the host found and the built-in one. */
#include "catalog-rig.h"

static struct timc_catalog catalog;

static void choose(uint32_t pvr, struct timc_flash_catalog flash)
{
	build_machine(pvr, 1 | 1 << CHIP, UINT64_MAX);
	assert_true(host_start_imc());
	timc_choose_catalog(&catalog, &flash);
	write_tree(&catalog);
}

static struct timc_flash_catalog found_under(uint32_t key)
{
	return (struct timc_flash_catalog){ .blob = blob, .size = 64 * KIB, .key = key };
}

TEST(a_usable_catalog_from_the_host_is_taken_with_its_padding)
{
	build_sample();
	choose(FAKE_POWER9, found_under(timc_catalog_key(FAKE_POWER9)));
	assert_units(SAMPLE_UNITS);
	assert_string_equal(text_at("/imc", "catalog-source"), "flash");
	assert_int_equal(fake_log_count(LOG_LEVEL_WARNING), 0);
}

TEST(only_power11_borrows_a_catalog_and_the_report_says_whose)
{
	assert_int_equal(timc_borrowed_catalog_key(FAKE_POWER9), 0);
	assert_int_equal(timc_borrowed_catalog_key(FAKE_POWER10), 0);
	build_sample();
	choose(FAKE_POWER11, found_under(timc_borrowed_catalog_key(FAKE_POWER11)));
	assert_string_equal(text_at("/imc", "catalog-borrowed-from"), "POWER10");
}

TEST(the_hosts_reason_for_having_no_catalog_is_reported_as_plain_text)
{
	for (int absent = 0; absent < 2; absent++) {
		choose(FAKE_POWER9,
		       (struct timc_flash_catalog){ .failure = "no\n%s", .is_absent = absent });
		assert_string_equal(text_at("/imc", "catalog-source"), "built-in");
		assert_string_equal(text_at("/imc", "fallback-reason"), "no?%s");
		assert_int_equal(fake_log_count(LOG_LEVEL_WARNING), !absent);
	}
}

TEST(a_blob_that_is_no_catalog_gives_way_to_the_built_in_one_with_a_warning)
{
	memset(blob, 0, 64);
	choose(FAKE_POWER9, found_under(timc_catalog_key(FAKE_POWER9)));
	assert_true(fake_log_contains("built-in catalog: device tree: bad magic"));
	assert_int_equal(fake_log_count(LOG_LEVEL_WARNING), 1);
	assert_true(unit("core") >= 0);
}

TEST(only_the_first_8_faulty_units_are_logged)
{
	struct tree_writer out;

	catalog_begin(&out, blob, 16 * KIB);
	catalog_add_list(&out, "events", 1, 1);
	catalog_add_unit(&out, "core@18", 1);
	for (char name[] = "a@8"; *name < 'k'; ++*name)
		catalog_add_unit(&out, name, 2);
	finish_blob(&out);
	choose(FAKE_POWER9, found_under(timc_catalog_key(FAKE_POWER9)));
	assert_int_equal(fake_log_count(LOG_LEVEL_WARNING), 8);
	assert_true(fake_log_contains("1 published, 10 faulty"));
}

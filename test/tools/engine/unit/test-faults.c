// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* SCOM writes that fail on demand, and reading registers back. */
#include "rig.h"

static uint64_t address_of(enum reg reg, unsigned int core)
{
	return 0x000603fc00000000 + 8ul * POWER9->address_of(reg, core);
}

static enum scom_error store(enum reg reg, unsigned int core, uint64_t value)
{
	return scom_store(&machine, address_of(reg, core), value);
}

static uint64_t load(enum reg reg, unsigned int core)
{
	uint64_t value;

	assert_true(scom_load(&machine, address_of(reg, core), &value, &scom_answer));
	return value;
}

static void boot(const char *option)
{
	power_on(POWER9);
	assert_true(options_take(&machine.options, option));
	add_thread(4);
}

TEST(only_the_named_writes_fail_and_they_have_no_effect)
{
	boot("fail-scom=0:1:pdbar:2-3:offline");
	assert_int_equal(store(PDBAR, 0, PAGE(0)), SCOM_OK);
	assert_int_equal(store(EVENT_MASK, 1, 5), SCOM_OK);
	assert_int_equal(store(PDBAR, 1, PAGE(1)), SCOM_OK);
	assert_int_equal(store(PDBAR, 1, PAGE(2)), 2);
	assert_int_equal(store(PDBAR, 1, PAGE(3)), 2);
	assert_int_equal(load(PDBAR, 1), PAGE(1));
	assert_int_equal(store(PDBAR, 1, PAGE(4)), SCOM_OK);
	assert_int_equal(load(PDBAR, 1), PAGE(4));
	assert_int_equal(load(EVENT_MASK, 1), 5);
}

TEST(by_default_every_write_fails_with_a_parity_error)
{
	boot("fail-scom=0:1:any");
	for (enum reg reg = HTM_MODE; reg <= TRACE; reg++)
		assert_int_equal(store(reg, 1, PAGE(0)), 6);
}

TEST(a_fault_for_stop_spares_an_engine_that_is_stopped_already)
{
	boot("fail-scom=0:1:stop");
	store(PDBAR, 1, PAGE(0));
	assert_int_equal(store(HTM_MODE, 1, STOPPED), SCOM_OK);
	assert_int_equal(store(HTM_MODE, 1, RUNNING), SCOM_OK);
	assert_int_equal(store(HTM_MODE, 1, STOPPED), SCOM_PARITY);
	assert_int_equal(load(HTM_MODE, 1), RUNNING);
}

TEST(other_registers_are_left_to_qemu)
{
	uint64_t value;

	boot("log=off");
	assert_false(scom_load(&machine, 0x000603fc00000000 + 8ul * 0xf000f, &value, &scom_answer));
}

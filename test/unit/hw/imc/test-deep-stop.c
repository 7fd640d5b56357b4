// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* What the component asks its host to restore after a deep stop state. */
#include "imc-rig.h"

static struct scom_access kept[16];
static size_t kept_count, fail_at;

static const char *keep(uint32_t chip, uint32_t reg, uint64_t value)
{
	/* A core that slept between the write and the keeping would wake with the old value. */
	assert_int_equal(writes_of(chip, reg, value), 0);
	kept[kept_count++] = (struct scom_access){ .chip = chip, .reg = reg, .value = value };
	return kept_count == fail_at ? "the table is full" : NULL;
}

static void boot_keeping(const struct fake_machine *machine, size_t failing)
{
	stub_keep = NULL;
	boot_running(machine);
	stub_keep = keep;
	kept_count = 0;
	fail_at = failing;
	fake_xscom_clear_journal();
}

static void assert_kept(size_t index, uint32_t reg, uint64_t value)
{
	assert_int_equal(kept[index].chip, CHIP);
	assert_int_equal(kept[index].reg, reg);
	assert_int_equal(kept[index].value, value);
}

TEST(init_has_pdbar_the_event_mask_and_the_trace_register_of_each_half_kept)
{
	for_each_item(machine, machines) {
		boot_keeping(machine, 0);
		assert_init(CORE, OTHER_PAGE, PIR, SUCCESS);
		assert_init(TRACE, 0, PIR, SUCCESS);
		assert_start(CORE, PIR, SUCCESS);
		assert_stop(CORE, PIR, SUCCESS);
		assert_init(CORE, 1, PIR, PARAMETER);

		assert_int_equal(kept_count, 3 * halves());
		for (size_t i = 0; i < halves(); i++) {
			struct engine_registers engine = fake_engine_registers(FIRST_HALF + i);

			assert_kept(2 * i, engine.pdbar, OTHER_PAGE);
			assert_kept(2 * i + 1, engine.event_mask, ENGINE_EVENT_MASK);
			assert_kept(2ul * halves() + i, engine.trace, fake_engine_trace_setting());
		}
	}
}

TEST(a_register_that_cannot_be_kept_is_not_written_and_fails_core_init)
{
	for (size_t failing = 1; failing <= 4; failing++) {
		const struct scom_access *last = &kept[failing - 1];

		boot_keeping(&machines[1], failing);
		assert_init(CORE, OTHER_PAGE, PIR, HARDWARE);
		assert_int_equal(writes_of(CHIP, last->reg, last->value), 0);
		assert_int_equal(running_halves(), 0);
		assert_start(CORE, PIR, WRONG_STATE);
		assert_true(fake_log_contains("after deep stop: the table is full"));
	}
}

TEST(a_trace_register_that_cannot_be_kept_fails_trace_init_alone)
{
	boot_keeping(machines, 1);
	assert_init(TRACE, 0, PIR, HARDWARE);
	assert_start(TRACE, PIR, WRONG_STATE);
	assert_start(CORE, PIR, SUCCESS);
}

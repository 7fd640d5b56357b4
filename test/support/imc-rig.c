// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Machines in known IMC states, and questions to the journal. */
#include "imc-rig.h"

#include "fake-processor.h"

const struct fake_machine machines[7] = {
	{ .pvr = FAKE_POWER9, .chips = 1 << CHIP },
	{ .pvr = FAKE_POWER9_FUSED, .chips = 1 << CHIP },
	{ .pvr = FAKE_POWER10, .chips = 1 << CHIP },
	{ .pvr = FAKE_POWER10_FUSED, .chips = 1 << CHIP },
	{ .pvr = FAKE_POWER11, .chips = 1 << CHIP },
	{ .pvr = FAKE_POWER11_FUSED, .chips = 1 << CHIP },
	{ .pvr = FAKE_POWER10_FUSED, .chips = 1 << CHIP, .ibm_htm = true },
};

void boot(const struct fake_machine *machine)
{
	fake_machine_build(machine);
	fake_xscom_watch(fake_engine_guard);
	assert_true(host_start_imc());
	if (machine->ibm_htm)
		timc_use_ibm_htm_values();
	/* Tests count time and log lines from here. */
	fake_processor_reset(machine->pvr);
	fake_log_reset();
}

void boot_ready(const struct fake_machine *machine)
{
	boot(machine);
	assert_init(CORE, PAGE, PIR, SUCCESS);
	assert_init(TRACE, 0, PIR, SUCCESS);
	fake_xscom_clear_journal();
}

void boot_running(const struct fake_machine *machine)
{
	boot_ready(machine);
	assert_start(CORE, PIR, SUCCESS);
	fake_xscom_clear_journal();
}

unsigned int halves(void)
{
	return fake_cpus->core_threads == 8 ? 2 : 1;
}

unsigned int running_halves(void)
{
	return fake_engine_is_running(CHIP, FIRST_HALF) +
	       fake_engine_is_running(CHIP, FIRST_HALF + 1);
}

unsigned int writes_of(uint32_t chip, uint32_t reg, uint64_t value)
{
	const struct scom_journal *journal = fake_xscom_journal();
	unsigned int count = 0;

	for (size_t i = 0; i < journal->count; i++) {
		const struct scom_access *access = &journal->accesses[i];

		count += access->is_write && access->chip == chip && access->reg == reg &&
			 access->value == value;
	}
	return count;
}

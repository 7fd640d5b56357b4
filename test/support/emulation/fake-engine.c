// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The engines' addresses by formula, and the rules that keep memory safe. */
#include "fake-engine.h"

#include "checkstop.h"
#include "fake-ram.h"
#include "processor.h"

bool fake_engine_has_ibm_values;

static bool is_power9(void)
{
	return processor_version() >> 16 == 0x004e;
}

unsigned int fake_engine_count(void)
{
	return is_power9() ? 24 : 32;
}

struct engine_registers fake_engine_registers(unsigned int core)
{
	uint32_t quad = core / 4 << 24, select = 0x8000 >> core % 4;
	uint32_t htm_mode = 0x20010680 + quad + select;
	uint32_t event_mask = 0x20020400 + quad + select;

	if (is_power9()) {
		htm_mode = 0x10012200 + quad + (core & 1) * 0x100 + (core & 2) * 0x200;
		event_mask = 0x20010aa8 + (core << 24);
	}
	return (struct engine_registers){ htm_mode, htm_mode + 0xb, event_mask, event_mask + 1 };
}

uint64_t fake_engine_trace_setting(void)
{
	return is_power9() ? 0x7fffffc142020000 : 0x3fffffc142020000;
}

bool fake_engine_is_running(uint32_t chip, unsigned int core)
{
	return fake_xscom_peek(chip, fake_engine_registers(core).htm_mode) == ENGINE_RUNNING;
}

void fake_engine_power_off_quad(uint32_t chip, unsigned int core)
{
	for (unsigned int i = 0; i < 4; i++) {
		struct engine_registers engine = fake_engine_registers(core / 4 * 4 + i);
		const uint32_t lost[] = { engine.htm_mode, engine.pdbar, engine.event_mask,
					  engine.trace };

		for (size_t j = 0; j < ARRAY_SIZE(lost); j++) {
			fake_xscom_poke(chip, lost[j], 0);
			fake_xscom_inject((struct scom_fault){ .outcome = SCOM_OFFLINE,
							       .reg = lost[j],
							       .chips = 1ul << chip,
							       .times = SCOM_FOR_EVER });
		}
	}
}

static void check_start(uint32_t chip, unsigned int core)
{
	uint64_t page = fake_xscom_peek(chip, fake_engine_registers(core).pdbar);

	if (!page || !fake_ram_is_the_oss(page, 0x2000))
		checkstop("chip %u, core %u: started on page 0x%lx", chip, core, page);
}

void fake_engine_guard(const struct scom_access *write)
{
	for (unsigned int core = 0; core < fake_engine_count(); core++) {
		struct engine_registers engine = fake_engine_registers(core);

		if (write->reg == engine.pdbar && fake_engine_is_running(write->chip, core))
			checkstop("chip %u, core %u: PDBAR written while running", write->chip,
				  core);
		if (write->reg == engine.htm_mode && write->value == ENGINE_RUNNING)
			check_start(write->chip, core);
	}
}

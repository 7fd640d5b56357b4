// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Chips, threads and RAM from a short description, in place of a boot tree. */
#include "fake-machine.h"

#include "checkstop.h"
#include "fake-engine.h"
#include "fake-log.h"
#include "fake-processor.h"
#include "fake-ram.h"

#define CONTROL_BLOCK 0x1bfc00

struct fake_chip fake_chips[FAKE_CHIP_LIMIT];
struct fake_cpu fake_cpus[FAKE_CHIP_LIMIT << 8];
size_t fake_chip_count, fake_cpu_count;

static void add_threads(const struct fake_machine *machine, const struct fake_chip *chip)
{
	unsigned int count = machine->threads ?: machine->pvr & 0x1000 ? 4 : 8;

	for (unsigned int core = 0; core < fake_engine_count() + machine->spare_cores;
	     core += count == 8 ? 2 : 1) {
		if (machine->cores && !(machine->cores & 1u << core))
			continue;
		for (unsigned int i = 0; i < count; i++)
			fake_cpus[fake_cpu_count++] =
				(struct fake_cpu){ chip->id << 8 | core << 2 | i, chip, count };
	}
}

static void add_chip(const struct fake_machine *machine, uint32_t id)
{
	struct fake_chip *chip = &fake_chips[fake_chip_count++];
	uint64_t ram = id * FAKE_RAM_STRIDE;

	*chip = (struct fake_chip){ .id = id };
	if (!(machine->chips_without_homer >> id & 1)) {
		chip->homer = ram + FAKE_RAM_SIZE - FAKE_HOMER_SIZE;
		fake_ram_add(chip->homer, FAKE_HOMER_SIZE);
		fake_ram_reserve(chip->homer, FAKE_HOMER_SIZE);
	}
	fake_ram_add(ram, chip->homer ? chip->homer - ram : FAKE_RAM_SIZE);
	if (!(machine->chips_without_cores >> id & 1))
		add_threads(machine, chip);
}

void fake_machine_build(const struct fake_machine *machine)
{
	fake_processor_reset(machine->pvr);
	fake_ram_reset();
	fake_xscom_reset();
	fake_log_reset();
	fake_engine_has_ibm_values = machine->ibm_htm;
	fake_chip_count = fake_cpu_count = 0;

	for (uint32_t id = 0; id < FAKE_CHIP_LIMIT; id++)
		if (!id || machine->chips >> id & 1)
			add_chip(machine, id);
	if (!fake_cpu_count)
		checkstop("the machine has no thread");
	fake_ram_reserve(FAKE_FIRMWARE_BASE, FAKE_FIRMWARE_SIZE);
	fake_processor_become(fake_cpus->pir);
}

static uint64_t nest_address(uint32_t id, enum fake_nest_word word)
{
	for_each_fake_chip(chip)
		if (chip->id == id && chip->homer)
			return chip->homer + CONTROL_BLOCK + word;
	checkstop("chip %u has no HOMER", id);
}

uint64_t fake_nest_get(uint32_t chip, enum fake_nest_word word)
{
	return fake_ram_load(nest_address(chip, word));
}

void fake_nest_set(uint32_t chip, enum fake_nest_word word, uint64_t value)
{
	fake_ram_store(nest_address(chip, word), value);
}

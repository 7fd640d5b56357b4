// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Chips, threads and RAM from a short description, in place of a boot tree. */
#include "fake-machine.h"

#include <string.h>

#include "checkstop.h"
#include "fake-engine.h"
#include "fake-log.h"
#include "fake-processor.h"
#include "fake-ram.h"
#include "memory-map.h"

#define CONTROL_BLOCK 0x1bfc00

static struct chip chips[CHIP_LIMIT];
static struct cpu threads[PIR_LIMIT];

struct chip *chip_find(uint64_t id)
{
	return id < CHIP_LIMIT && chips[id].generation ? chips + id : NULL;
}

struct cpu *cpu_find(uint64_t pir)
{
	return pir < PIR_LIMIT && threads[pir].chip ? threads + pir : NULL;
}

static void add_threads(const struct fake_machine *machine, const struct chip *chip)
{
	unsigned int count = machine->threads;

	if (!count)
		count = machine->pvr & 0x1000 ? 4 : 8;
	for (unsigned int core = 0; core < fake_engine_count(); core += count == 8 ? 2 : 1) {
		if (machine->cores && !(machine->cores & 1u << core))
			continue;
		for (unsigned int i = 0; i < count; i++) {
			uint32_t pir = chip->id << 8 | core << 2 | i;

			threads[pir] =
				(struct cpu){ .chip = chip, .pir = pir, .core_threads = count };
		}
	}
}

static void add_chip(const struct fake_machine *machine, uint32_t id)
{
	uint64_t ram = id * FAKE_RAM_STRIDE;
	struct chip *chip = &chips[id];
	struct reason why;

	chip->id = id;
	chip->generation = generation_find(machine->pvr);
	chip->xscom_base = FAKE_XSCOM_BASE(id);
	if (!(machine->chips_without_homer & 1u << id))
		chip->homer = ram + FAKE_RAM_SIZE - HOMER_SIZE;
	add_threads(machine, chip);

	fake_ram_add(ram, FAKE_RAM_SIZE);
	if (!memory_add_ram(ram, FAKE_RAM_SIZE, id, &why))
		checkstop("%s", why.text);
	if (chip->homer && !memory_reserve("homer", chip->homer, HOMER_SIZE))
		checkstop("cannot reserve the HOMER of chip %u", id);
}

void fake_machine_build(const struct fake_machine *machine)
{
	fake_processor_reset(machine->pvr);
	fake_ram_reset();
	fake_xscom_reset();
	fake_log_reset();
	memory_reset();
	memset(chips, 0, sizeof(chips));
	memset(threads, 0, sizeof(threads));

	for (uint32_t id = 0; id < CHIP_LIMIT; id++)
		if (!id || machine->chips & 1u << id)
			add_chip(machine, id);
	if (!cpu_from(0) || !memory_reserve("firmware", FIRMWARE_BASE, FAKE_FIRMWARE_SIZE))
		checkstop("the machine has no thread, or no room for firmware");
	fake_processor_become(cpu_from(0)->pir);
}

static uint64_t nest_address(uint32_t chip, enum fake_nest_word word)
{
	if (!chip_find(chip) || !chips[chip].homer)
		checkstop("chip %u has no HOMER", chip);
	return chips[chip].homer + CONTROL_BLOCK + word;
}

uint64_t fake_nest_get(uint32_t chip, enum fake_nest_word word)
{
	return fake_ram_load(nest_address(chip, word));
}

void fake_nest_set(uint32_t chip, enum fake_nest_word word, uint64_t value)
{
	fake_ram_store(nest_address(chip, word), value);
}

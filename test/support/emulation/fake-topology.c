// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Stubs of chip_find() and cpu_find(), and a memory map, for the machine of fake-machine.c. */
#include <string.h>

#include "checkstop.h"
#include "fake-machine.h"
#include "fake-xscom.h"
#include "host.h"
#include "memory-map.h"
#include "processor.h"
#include "topology.h"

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

static void add_chip(const struct fake_chip *chip)
{
	struct reason why;

	chips[chip->id] = (struct chip){ .id = chip->id,
					 .generation = generation_find(processor_version()),
					 .xscom_base = FAKE_XSCOM_BASE(chip->id),
					 .homer = chip->homer };
	if (!memory_add_ram(chip->id * FAKE_RAM_STRIDE, FAKE_RAM_SIZE, chip->id, &why))
		checkstop("%s", why.text);
	if (chip->homer && !memory_reserve("homer", chip->homer, FAKE_HOMER_SIZE))
		checkstop("cannot reserve the HOMER of chip %u", chip->id);
}

void host_learn_machine(void)
{
	for_each_cpu(cpu)
		cpu->chip = NULL;
	memset(chips, 0, sizeof(chips));
	memory_reset();

	for_each_fake_chip(chip)
		add_chip(chip);
	for_each_fake_cpu(cpu)
		threads[cpu->pir] = (struct cpu){ .chip = &chips[cpu->chip->id],
						  .pir = cpu->pir,
						  .core_threads = cpu->core_threads };
	if (!memory_reserve("firmware", FAKE_FIRMWARE_BASE, FAKE_FIRMWARE_SIZE))
		checkstop("the machine has no room for the firmware");
}

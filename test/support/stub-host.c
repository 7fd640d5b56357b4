// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* A small host firmware for the IMC component, on the emulated machine. */
#include <stdlib.h>

#include "fake-log.h"
#include "fake-machine.h"
#include "fake-ram.h"
#include "fake-xscom.h"
#include "host.h"
#include "lib/tree.h"

#define CHIPLET_OFFLINE (-14)
#define OTHER_FAILURE	(-6)

bool host_start_imc(void)
{
	static struct timc_chip chips[TIMC_CHIP_LIMIT];
	static struct timc_thread threads[TIMC_PIR_LIMIT];
	static void *state;
	struct timc_machine machine = { processor_version(), chips, 0, threads, 0 };
	size_t size;

	for_each_fake_chip(chip)
		chips[machine.chip_count++] = (struct timc_chip){ chip->id, chip->homer, chip };
	for_each_fake_cpu(cpu)
		threads[machine.thread_count++] =
			(struct timc_thread){ cpu->pir, cpu->chip->id, cpu->core_threads };

	size = timc_state_size(&machine);
	if (!size)
		return false;
	free(state);
	state = malloc(size);
	timc_setup(&machine, state);
	timc_probe_nest();
	return true;
}

static int64_t access_scom(const struct fake_chip *chip, uint32_t reg, bool is_write,
			   uint64_t *value)
{
	struct scom_access access = {
		.chip = chip->id, .reg = reg, .value = *value, .is_write = is_write
	};
	enum scom_outcome outcome = fake_xscom_access(&access);

	if (outcome != SCOM_OK)
		return outcome == SCOM_OFFLINE ? CHIPLET_OFFLINE : OTHER_FAILURE;
	*value = access.value;
	return 0;
}

int64_t timc_host_scom_read(const void *chip_handle, uint32_t reg, uint64_t *value)
{
	return access_scom(chip_handle, reg, false, value);
}

int64_t timc_host_scom_write(const void *chip_handle, uint32_t reg, uint64_t value)
{
	return access_scom(chip_handle, reg, true, &value);
}

const char *timc_host_scom_error(int64_t code)
{
	return code == CHIPLET_OFFLINE ? "chiplet offline" : "failed";
}

const char *(*stub_keep)(uint32_t chip, uint32_t reg, uint64_t value);

const char *timc_host_scom_keep(const void *chip_handle, uint32_t reg, uint64_t value)
{
	const struct fake_chip *chip = chip_handle;

	return stub_keep ? stub_keep(chip->id, reg, value) : NULL;
}

bool timc_host_is_os_ram(uint64_t address, uint64_t size)
{
	return fake_ram_is_the_oss(address, size);
}

void *timc_host_pointer(uint64_t address)
{
	return real_pointer(address);
}

uint32_t timc_host_thread(void)
{
	return processor_id();
}

uint64_t timc_host_timebase(void)
{
	return timebase();
}

void timc_host_relax(void)
{
	processor_relax();
}

void timc_host_sleep(uint64_t ticks)
{
	processor_sleep(ticks);
}

void timc_host_log(enum timc_log_level level, const char *line)
{
	log_line((enum log_level)level, "%s", line);
}

void timc_host_begin_node(void *tree, const char *name)
{
	tree_begin_node(tree, name);
}

void timc_host_end_node(void *tree)
{
	tree_end_node(tree);
}

void timc_host_put_property(void *tree, const char *name, const void *value, size_t size)
{
	tree_put(tree, name, value, size);
}

void timc_host_put_phandle(void *tree, uint32_t phandle)
{
	tree_put_u32(tree, "phandle", phandle);
}

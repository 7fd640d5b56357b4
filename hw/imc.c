// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Telemark's glue for the IMC component in hw/imc/: its OPAL calls, and the services it needs. */
#include "imc.h"

#include "catalog-load.h"
#include "deadline.h"
#include "deep-stop.h"
#include "imc/telemark-imc.h"
#include "log.h"
#include "memory-map.h"
#include "opal.h"
#include "xscom.h"

OPAL_CALL(OPAL_IMC_COUNTERS_INIT, timc_init);
OPAL_CALL(OPAL_IMC_COUNTERS_START, timc_start);
OPAL_CALL(OPAL_IMC_COUNTERS_STOP, timc_stop);

/* What IMC needs only during boot. */
struct working_space {
	struct timc_chip chips[CHIP_LIMIT];
	struct timc_thread threads[CPU_LIMIT];
	struct catalog_load load;
	uint64_t catalog[TIMC_CATALOG_SIZE / sizeof(uint64_t)];
};

_Static_assert(SCRATCH_BASE + sizeof(struct working_space) <= SCRATCH_END, "it is borrowed RAM");
_Static_assert(IMC_PHANDLES == TIMC_PHANDLES, "the OS's tree leaves room for them");
_Static_assert(MSECS(1) == TIMC_TICKS_PER_MS, "both count in ticks of the timebase");

static struct timc_machine describe_machine(void)
{
	struct working_space *space = real_pointer(SCRATCH_BASE);
	struct timc_machine machine = { .pvr = processor_version(),
					.chips = space->chips,
					.threads = space->threads };

	for_each_chip(chip)
		space->chips[machine.chip_count++] =
			(struct timc_chip){ chip->id, chip->homer, chip };
	for_each_cpu(cpu)
		space->threads[machine.thread_count++] =
			(struct timc_thread){ cpu->pir, cpu->chip->id, cpu->core_threads };
	return machine;
}

size_t imc_state_size(void)
{
	struct timc_machine machine = describe_machine();

	return timc_state_size(&machine);
}

void imc_start(void *state)
{
	struct timc_machine machine = describe_machine();

	timc_setup(&machine, state);
	timc_probe_nest();
}

struct timc_catalog *imc_choose_catalog(const struct flash *flash, const struct reason *no_flash)
{
	struct working_space *space = real_pointer(SCRATCH_BASE);
	struct timc_catalog *catalog = (void *)space->catalog;
	struct catalog_load *load = &space->load;
	uint32_t pvr = processor_version();
	enum lookup lookup = LOOKUP_BROKEN;
	struct timc_flash_catalog found = { 0 };
	struct reason why;

	if (flash)
		lookup = catalog_load(load, flash, timc_catalog_key(pvr),
				      timc_borrowed_catalog_key(pvr), &why);
	if (lookup == LOOKUP_FOUND) {
		found.blob = load->blob;
		found.size = load->size;
		found.key = load->key;
		found.corrected_bits = load->corrected_bits;
	} else {
		found.failure = flash ? why.text : no_flash->text;
		found.is_absent = lookup == LOOKUP_ABSENT;
	}
	timc_choose_catalog(catalog, &found);
	return catalog;
}

void imc_publish_counters(struct timc_catalog *catalog, struct tree_writer *out,
			  uint32_t first_phandle)
{
	timc_publish_counters(catalog, out, first_phandle);
}

void imc_publish_report(const struct timc_catalog *catalog, struct tree_writer *out)
{
	timc_publish_report(catalog, out);
}

void imc_publish_exports(struct tree_writer *out)
{
	timc_publish_exports(out);
}

void imc_use_ibm_htm_values(void)
{
	timc_use_ibm_htm_values();
}

int64_t imc_stop_all(void)
{
	return timc_stop_all();
}

/* The services. Link-time optimisation inlines them into the calls. */

int64_t timc_host_scom_read(const void *chip_handle, uint32_t reg, uint64_t *value)
{
	return xscom_read(chip_handle, reg, value);
}

int64_t timc_host_scom_write(const void *chip_handle, uint32_t reg, uint64_t value)
{
	return xscom_write(chip_handle, reg, value);
}

const char *timc_host_scom_error(int64_t code)
{
	return xscom_error_name(code);
}

const char *timc_host_scom_keep(const void *chip_handle, uint32_t reg, uint64_t value)
{
	return deep_stop_is_offered ? deep_stop_keep(chip_handle, reg, value) : NULL;
}

bool timc_host_is_os_ram(uint64_t address, uint64_t size)
{
	return memory_is_os_ram(address, size);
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

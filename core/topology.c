// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The machine's chips and threads, as the loader's device tree lists them. */
#include "entry.h"
#include "lib/byte-order.h"
#include "lib/tree.h"
#include "log.h"

/* A chip with no generation is absent, and so is a thread with no chip. */
static struct chip chips[CHIP_LIMIT];
USED_BY_ASSEMBLY struct cpu cpus[PIR_LIMIT];

struct chip *chip_find(uint64_t id)
{
	return id < CHIP_LIMIT && chips[id].generation ? &chips[id] : NULL;
}

struct cpu *cpu_find(uint64_t pir)
{
	return pir < PIR_LIMIT && cpus[pir].chip ? &cpus[pir] : NULL;
}

static bool read_chip(const void *tree, int node, uint32_t pvr, struct reason *why)
{
	const char *name = fdt_get_name(tree, node, NULL);
	int size;
	const void *reg = fdt_getprop(tree, node, "reg", &size);
	uint32_t id;

	if (!reg || size != 2 * sizeof(be64) || !tree_get_u32(tree, node, "ibm,chip-id", &id))
		return refuse(why, "%s lacks a valid reg or ibm,chip-id", name);
	if (id >= CHIP_LIMIT)
		return refuse(why, "%s: chip id %u is above %u", name, id, CHIP_LIMIT - 1);
	if (chip_find(id))
		return refuse(why, "chip %u is listed twice", id);

	chips[id] = (struct chip){
		.id = id,
		.generation = generation_find(pvr),
		.xscom_base = load_be(reg, sizeof(be64)),
	};
	return true;
}

/* Reads one core's node, and adds the number of its threads to @total. */
static bool read_core(const void *tree, int node, unsigned int *total, struct reason *why)
{
	int size;
	const char *pirs = fdt_getprop(tree, node, "ibm,ppc-interrupt-server#s", &size);
	size_t threads = pirs ? size / sizeof(be32) : 0;

	if (!threads || threads > CORE_THREAD_LIMIT || size % sizeof(be32))
		return refuse(why, "%s does not list 1 to %u threads",
			      fdt_get_name(tree, node, NULL), CORE_THREAD_LIMIT);
	*total += threads;
	if (*total > CPU_LIMIT)
		return refuse(why, "more than %u threads", CPU_LIMIT);

	for (size_t i = 0; i < threads; i++) {
		uint32_t pir = load_be(pirs + i * sizeof(be32), sizeof(be32));
		const struct chip *chip = chip_find(PIR_CHIP(pir));

		if (!chip)
			return refuse(why, "PIR 0x%x is on a chip that is not listed", pir);
		if (cpu_find(pir))
			return refuse(why, "PIR 0x%x is listed twice", pir);
		cpus[pir] = (struct cpu){
			.chip = chip,
			.pir = pir,
			.core_threads = threads,
			.node = i ? 0 : node,
		};
	}
	return true;
}

_Static_assert(PIR_CHIP(PIR_LIMIT) == CHIP_LIMIT, "a chip's PIRs all fit");

bool topology_read(const void *tree, uint32_t pvr, struct reason *why)
{
	int node, cores = fdt_subnode_offset(tree, 0, "cpus");
	unsigned int chip_count = 0, threads = 0;

	for_each_cpu(cpu)
		cpu->chip = NULL;
	memset(chips, 0, sizeof(chips));

	if (fdt_address_cells(tree, 0) != 2 || fdt_size_cells(tree, 0) != 2)
		return refuse(why, "the root lacks 2 address and 2 size cells");
	fdt_for_each_subnode(node, tree, 0) {
		if (!tree_is_compatible(tree, node, "ibm,xscom"))
			continue;
		if (!read_chip(tree, node, pvr, why))
			return false;
		chip_count++;
	}

	if (cores < 0)
		return refuse(why, "there is no /cpus");
	fdt_for_each_subnode(node, tree, cores)
		if (tree_has_device_type(tree, node, "cpu") &&
		    !read_core(tree, node, &threads, why))
			return false;
	if (!threads)
		return refuse(why, "/cpus lists no core");

	log_info("%s, PVR 0x%08x; chips: %u, threads: %u", generation_find(pvr)->name, pvr,
		 chip_count, threads);
	return true;
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The machine's chips, threads and RAM, as the loader's device tree lists them. */
#include "entry.h"
#include "lib/byte-order.h"
#include "lib/tree.h"
#include "log.h"
#include "memory-map.h"

/* A chip with no generation is absent, and so is a thread with no chip. */
static struct chip chips[CHIP_LIMIT];
USED_BY_ASSEMBLY struct cpu cpus[PIR_LIMIT];

#define RANGE_SIZE (2 * sizeof(be64))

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

	if (!reg || size != RANGE_SIZE || !tree_get_u32(tree, node, "ibm,chip-id", &id))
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

static bool read_ram(const void *tree, int node, struct reason *why)
{
	int size;
	const char *reg = fdt_getprop(tree, node, "reg", &size);
	uint32_t chip_id;

	if (!reg || size % RANGE_SIZE)
		return refuse(why, "%s lacks a valid reg", fdt_get_name(tree, node, NULL));
	if (!tree_get_u32(tree, node, "ibm,chip-id", &chip_id))
		chip_id = 0;

	for (const char *end = reg + size; reg < end; reg += RANGE_SIZE)
		if (!memory_add_ram(load_be(reg, sizeof(be64)),
				    load_be(reg + sizeof(be64), sizeof(be64)), chip_id, why))
			return false;
	return true;
}

bool memory_read(const void *tree, struct reason *why)
{
	int node;

	memory_reset();
	fdt_for_each_subnode(node, tree, 0)
		if (tree_has_device_type(tree, node, "memory") && !read_ram(tree, node, why))
			return false;
	return true;
}

/* Reads a property that lists addresses and sizes. A missing property is not an error. */
static bool read_reserved_ranges(const void *tree, int node, const char *name,
				 struct tree_cells cells, struct reason *why)
{
	struct tree_numbers numbers = tree_get_numbers(tree, node, name);
	uint64_t start, size;

	while (numbers.left) {
		if (!tree_take_number(&numbers, cells.address, &start) ||
		    !tree_take_number(&numbers, cells.size, &size))
			return refuse(why, "%s lacks a valid %s",
				      node ? fdt_get_name(tree, node, NULL) : "the root", name);
		if (!memory_add_loader_reservation(start, size, why))
			return false;
	}
	return true;
}

static bool is_enabled(const void *tree, int node)
{
	int size;
	const char *status = fdt_getprop(tree, node, "status", &size);

	return !status || tree_list_contains(status, size, "okay") ||
	       tree_list_contains(status, size, "ok");
}

/* A child without a reg reserves nothing yet: it asks the OS to choose the address. */
static bool read_reserved_memory(const void *tree, int parent, struct reason *why)
{
	struct tree_cells cells = tree_get_cell_counts(tree, parent);
	int node;

	fdt_for_each_subnode(node, tree, parent)
		if (is_enabled(tree, node) && !read_reserved_ranges(tree, node, "reg", cells, why))
			return false;
	return true;
}

bool memory_read_reservations(const void *tree, struct reason *why)
{
	int node, count = fdt_num_mem_rsv(tree);
	uint64_t start, size;

	for (int i = 0; i < count && !fdt_get_mem_rsv(tree, i, &start, &size); i++)
		if (!memory_add_loader_reservation(start, size, why))
			return false;
	fdt_for_each_subnode(node, tree, 0)
		if (tree_is_named(tree, node, "reserved-memory") &&
		    !read_reserved_memory(tree, node, why))
			return false;
	return read_reserved_ranges(tree, 0, "reserved-ranges", tree_get_cell_counts(tree, 0), why);
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* From the boot tree to the OS's. Input: a processor, the room to write in, the tree. */
#include "fake-machine.h"
#include "fake-xscom.h"
#include "host.h"
#include "log.h"
#include "loader-memory.h"
#include "memory-map.h"
#include "os-tree.h"
#include "processor.h"
#include "published.h"
#include "topology.h"
#include "tree-mutator.h"

#define AMPLE_ROOM    (256 * KIB)
#define FIRMWARE_SIZE MIB

uint64_t log_descriptor(void)
{
	return FIRMWARE_BASE;
}

/* The OS finds each thread that we know, once and in order. */
static void require_threads(const void *tree)
{
	int node, size, last_pir = -1, cores = fdt_path_offset(tree, "/cpus");
	unsigned int known = 0, listed = 0;

	for_each_cpu(cpu) {
		REQUIRE(cpu->chip == chip_find(cpu->pir >> 8));
		known++;
	}
	REQUIRE(cores >= 0);
	fdt_for_each_subnode(node, tree, cores) {
		const char *pirs = fdt_getprop(tree, node, "ibm,ppc-interrupt-server#s", &size);

		REQUIRE(pirs && size >= 4 && (int)load_be(pirs, 4) > last_pir);
		last_pir = load_be(pirs, 4);
		for (int at = 0; at < size; at += 4, listed++)
			REQUIRE(cpu_find(load_be(pirs + at, 4)));
	}
	REQUIRE(listed == known);
}

/* Linux looks these up by path, so each must be there once, and be ours. */
static void require_our_nodes(const void *tree)
{
	static const char *const names[] = { "cpus", "chosen", "reserved-memory", "ibm,opal",
					     "imc-counters" };
	uint64_t start, size;
	int node;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		unsigned int count = 0;

		fdt_for_each_subnode(node, tree, 0)
			count += !strcmp(fdt_get_name(tree, node, NULL), names[i]);
		REQUIRE(count == 1);
		node = fdt_subnode_offset(tree, 0, names[i]);
		REQUIRE(!strcmp(fdt_get_name(tree, node, NULL), names[i]));
	}
	REQUIRE(fdt_path_offset(tree, "/reserved-memory/firmware@30000000") >= 0);
	REQUIRE(!fdt_get_mem_rsv(tree, fdt_num_mem_rsv(tree) - 1, &start, &size));
	REQUIRE(start == FIRMWARE_BASE && size == FIRMWARE_SIZE);
}

static void require_kept(uint64_t start, uint64_t size)
{
	REQUIRE(!size || (!memory_is_os_ram(start, 1) && !memory_is_os_ram(start + size / 2, 1) &&
			  !memory_is_os_ram(start + size - 1, 1)));
}

/* What the OS is told to leave alone, no call of ours takes as a buffer. */
static void require_reservations(const void *tree)
{
	int node, size, count = fdt_num_mem_rsv(tree);
	const char *ranges = fdt_getprop(tree, 0, "reserved-ranges", &size);
	uint64_t start, length;

	REQUIRE(ranges && size == count * 16);
	REQUIRE(fdt_stringlist_count(tree, 0, "reserved-names") == count);
	for (int i = 0; i < count; i++, ranges += 16) {
		REQUIRE(!fdt_get_mem_rsv(tree, i, &start, &length));
		REQUIRE(start == load_be(ranges, 8) && length == load_be(ranges + 8, 8));
		require_kept(start, length);
	}
	fdt_for_each_subnode(node, tree, fdt_path_offset(tree, "/reserved-memory")) {
		ranges = fdt_getprop(tree, node, "reg", &size);
		if (!ranges || fdt_getprop(tree, node, "status", NULL))
			continue;
		REQUIRE(size % 16 == 0);
		for (; size; size -= 16, ranges += 16)
			require_kept(load_be(ranges, 8), load_be(ranges + 8, 8));
	}
}

/* These are passed on, whatever the loader says they are compatible with. */
static bool is_indispensable(const void *tree, int node)
{
	int cores = fdt_path_offset(tree, "/cpus");

	return !node || node == fdt_path_offset(tree, "/chosen") || node == cores ||
	       fdt_parent_offset(tree, node) == cores;
}

/* Linux binds its IMC driver to such a node wherever it lies. */
static unsigned int count_units(const void *tree)
{
	unsigned int count = 0;

	for (int node = 0; node >= 0; node = fdt_next_node(tree, node, NULL))
		count += tree_is_compatible(tree, node, "ibm,imc-counters") &&
			 !is_indispensable(tree, node);
	return count;
}

static void write_os_tree(const void *boot_tree, size_t room)
{
	static struct timc_catalog catalog;
	static const void *blob;
	struct os_tree_facts facts = { .boot_tree = boot_tree,
				       .catalog = &catalog,
				       .boot_pir = cpu_from(0)->pir };
	static uint64_t ample[AMPLE_ROOM / 8];
	void *tree = room ? malloc(room) : ample;
	struct reason why = { "" };

	if (!blob)
		blob = sample_catalog();
	catalog.origin.from_flash = true;
	REQUIRE(host_start_imc());
	REQUIRE(timc_catalog_parse(&catalog, blob, fdt_totalsize(blob), &why));
	timc_catalog_prune(&catalog);

	if (os_tree_write(tree, room ? room : sizeof(ample), &facts, &why)) {
		REQUIRE(!fdt_check_full(tree, room ? room : sizeof(ample)));
		REQUIRE(fdt_boot_cpuid_phys(tree) == facts.boot_pir);
		require_threads(tree);
		require_our_nodes(tree);
		require_reservations(tree);
		REQUIRE(require_safe_units(tree) == count_units(tree));
	} else {
		require_reason(&why);
		REQUIRE(room || !strstr(why.text, "cannot write"));
	}
	if (room)
		free(tree);
}

void fuzz_one(struct input *input)
{
	struct input settings = take_settings(input);
	uint32_t pvr = take_pvr(&settings);
	void *tree = exact_copy(input->bytes, input->size);
	struct reason why = { "" };

	/* This gives the processor and the boot's working space. The tree gives the rest. */
	if (processor_version() != pvr)
		fake_machine_build(&(struct fake_machine){ .pvr = pvr, .cores = 1 });
	if (!tree_check(tree, input->size, &why) || !topology_read(tree, pvr, &why) ||
	    !memory_read(tree, &why) || !memory_read_reservations(tree, &why)) {
		require_reason(&why);
	} else if (memory_reserve("firmware", FIRMWARE_BASE, FIRMWARE_SIZE)) {
		REQUIRE(!memory_is_os_ram(FIRMWARE_BASE + FIRMWARE_SIZE - 1, 1));
		write_os_tree(tree, take(&settings, 2));
	}
	REQUIRE(!memcmp(tree, input->bytes, input->size));
	free(tree);
}

static void add_device(struct tree_writer *out, const char *name, const char *compatible)
{
	tree_begin_node(out, name);
	tree_put_string(out, "compatible", compatible);
	tree_put_string(out, "status", "okay");
	tree_end_node(out);
}

static void add_chip(struct tree_writer *out, uint32_t id)
{
	tree_begin_nodef(out, "memory@%x", id);
	tree_put_string(out, "device_type", "memory");
	tree_put_range(out, "reg", id * FAKE_RAM_STRIDE, FAKE_RAM_SIZE);
	tree_put_u32(out, "ibm,chip-id", id);
	tree_end_node(out);

	tree_begin_nodef(out, "xscom@%x", id);
	tree_put_string(out, "compatible", "ibm,xscom");
	tree_put_range(out, "reg", FAKE_XSCOM_BASE(id), 0x400000000);
	tree_put_u32(out, "ibm,chip-id", id);
	tree_put_u32(out, "phandle", id + 1);
	add_device(out, id ? "i2c" : "serial", id ? "ibm,opal-i2c" : "ns16550");
	tree_end_node(out);
}

static void add_core(struct tree_writer *out, uint64_t pir, size_t features)
{
	tree_begin_nodef(out, "core@%lx", pir);
	tree_put_string(out, "device_type", "cpu");
	tree_put_u64(out, "ibm,ppc-interrupt-server#s", pir << 32 | (pir + 1));
	tree_put(out, "ibm,pa-features", (uint8_t[66]){ features - 2 }, features);
	tree_end_node(out);
}

/* @extra is a further child of the root, ahead of all others. */
static void save_machine(const char *extra, const char *compatible)
{
	uint8_t settings[SETTINGS_SIZE] = { 0 };
	uint64_t tree[512];
	struct tree_writer out;
	struct reason why;

	tree_start(&out, tree, sizeof(tree));
	tree_reserve(&out, 0x1000, 0x1000);
	tree_begin_root(&out);
	tree_put_cell_counts(&out, 2, 2);
	tree_put_range(&out, "reserved-ranges", 0x8000, 0x1000);
	add_device(&out, extra, compatible);
	add_chip(&out, 0);
	add_chip(&out, 1);
	tree_begin_node(&out, "cpus");
	add_core(&out, 0x104, 26);
	add_core(&out, 0, 66);
	tree_end_node(&out);
	add_device(&out, "cpus", "other"); /* a find: it was copied too */
	tree_begin_node(&out, "reserved-memory");
	tree_put_cell_counts(&out, 1, 1);
	add_device(&out, "loader@1000", "loader");
	tree_begin_node(&out, "fixed@1800");
	tree_put_u64(&out, "reg", 0x1800ul << 32 | 0x2000);
	tree_end_node(&out);
	tree_begin_node(&out, "anywhere");
	tree_put_u32(&out, "size", 0x1000);
	tree_end_node(&out);
	tree_end_node(&out);
	REQUIRE(tree_finish(&out, &why));
	save_seed(settings, sizeof(settings), tree, fdt_totalsize(tree));
}

void make_seeds(void)
{
	save_machine("ibm,opal", "ibm,opal-v3");
	save_machine("imc-counters", "ibm,opal-in-memory-counters");

	/* Finds: nodes that would repeat ours, hide them or pose as a unit. */
	save_machine("ibm,opal@0", "ibm,opal-v3");
	save_machine("imc-counters@0", "other");
	save_machine("reserved-memory@0", "other");
	save_machine("chosen@0", "other");
	save_machine("core", "ibm,imc-counters");
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Writes the OS's device tree: the boot tree, amended, with our nodes added. */
#include "os-tree.h"

#include "lib/byte-order.h"
#include "pci.h"

#define PHANDLE_LIMIT (FDT_MAX_PHANDLE - IMC_PHANDLES - 1) /* one is the interrupt controller's */

void os_tree_put_numa_node(struct tree_writer *out, uint32_t chip_id)
{
	/* Four levels, of which ibm,associativity-reference-points picks the last. */
	be32 domains[5] = { [0] = to_be32(4), [4] = to_be32(chip_id) };

	tree_put(out, "ibm,associativity", domains, sizeof(domains));
}

static void copy_properties(struct tree_writer *out, const void *tree, int node, int depth)
{
	uint32_t chip_id;

	if (tree_is_compatible(tree, node, "ns16550")) {
		/* The UART is ours. Linux's own driver for it would crash. */
		tree_copy_properties(out, tree, node, (const char *const[]){ "status", NULL });
		tree_put_string(out, "status", "reserved");
	} else if (!depth && tree_has_device_type(tree, node, "memory") &&
		   tree_get_u32(tree, node, "ibm,chip-id", &chip_id)) {
		tree_copy_properties(out, tree, node,
				     (const char *const[]){ "ibm,associativity", NULL });
		os_tree_put_numa_node(out, chip_id);
	} else {
		tree_copy_properties(out, tree, node, NULL);
	}
}

/*
 * Linux would drive an I2C bus through calls that we lack. It would also use any IMC unit in the
 * boot tree, wherever it lies, and those have not been checked.
 */
bool os_tree_is_withheld(const void *tree, int node)
{
	return tree_is_compatible(tree, node, "ibm,opal-i2c") ||
	       tree_is_compatible(tree, node, IMC_NODE_COMPATIBLE);
}

/* This does not recurse, so that the build can check a bound on the stack. */
static void copy_subtree(struct tree_writer *out, const void *tree, int node)
{
	int depth = 0, open = 0;

	do {
		for (; open > depth; open--)
			tree_end_node(out);
		/* If an ancestor of this node was skipped, skip it too. */
		if (depth == open && !os_tree_is_withheld(tree, node)) {
			tree_begin_node(out, fdt_get_name(tree, node, NULL));
			copy_properties(out, tree, node, depth);
			open++;
		}
		node = fdt_next_node(tree, node, &depth);
	} while (node >= 0 && depth > 0);

	while (open--)
		tree_end_node(out);
}

void os_tree_copy_children(struct tree_writer *out, const void *tree, int parent)
{
	int node;

	fdt_for_each_subnode(node, tree, parent)
		copy_subtree(out, tree, node);
}

/* @node is the loader's /chosen, or negative if it has none. */
static void write_chosen(struct tree_writer *out, const void *tree, int node)
{
	/* The loader's console would be the UART, which the OS must not use. */
	static const char *const replaced[] = {
		"stdout-path",
		"linux,stdout-path",
		"ibm,architecture-vec-5",
		NULL,
	};
	/*
	 * A length, then options. The one that is set says that the NUMA properties have the form
	 * that os_tree_put_numa_node() writes.
	 */
	static const uint8_t options[] = { 5, 0, 0, 0, 0, 0x80, 0 };

	tree_begin_node(out, "chosen");
	tree_put_string(out, "linux,stdout-path", "/ibm,opal/consoles/serial@0");
	tree_put(out, "ibm,architecture-vec-5", options, sizeof(options));
	if (node >= 0) {
		tree_copy_properties(out, tree, node, replaced);
		os_tree_copy_children(out, tree, node);
	}
	tree_end_node(out);
}

/* Linux needs an interrupt controller even without PCI. hw/interrupts.c has its calls. */
static void write_interrupt_controller(struct tree_writer *out)
{
	tree_begin_node(out, "interrupt-controller");
	tree_put_string(out, "compatible", "ibm,opal-intc");
	tree_end_node(out);
}

/* We write these nodes ourselves. A copy of the loader's would duplicate ours, or hide it. */
static bool is_ours_to_write(const void *tree, int node)
{
	return tree_is_named(tree, node, "cpus") || tree_is_named(tree, node, "chosen") ||
	       tree_is_named(tree, node, "reserved-memory") ||
	       tree_is_named(tree, node, "ibm,opal") || tree_is_named(tree, node, "imc-counters") ||
	       tree_is_named(tree, node, "pciex") ||
	       !strcmp(fdt_get_name(tree, node, NULL), "interrupt-controller");
}

static bool is_phandle(const struct tree_property *property)
{
	return property->size == sizeof(be32) &&
	       (!strcmp(property->name, "phandle") || !strcmp(property->name, "linux,phandle"));
}

/* A phandle is the number by which other nodes refer to a node. Ours must be above all of these. */
static uint32_t highest_phandle(const void *tree)
{
	struct tree_cursor cursor = tree_cursor_at(tree, 0);
	struct tree_property property;
	uint32_t highest = 0;

	do {
		while (tree_next_property(&cursor, &property))
			if (is_phandle(&property) &&
			    load_be(property.value, sizeof(be32)) > highest)
				highest = load_be(property.value, sizeof(be32));
	} while (tree_next_node(&cursor));
	return highest;
}

bool os_tree_write(void *buffer, size_t size, const struct os_tree_facts *facts, struct reason *why)
{
	const void *tree = facts->boot_tree;
	int node, chosen = -1, reserved = -1, cpus = fdt_subnode_offset(tree, 0, "cpus");
	struct tree_writer out;
	uint32_t last_phandle = highest_phandle(tree);

	if (last_phandle > PHANDLE_LIMIT)
		return refuse(why, "the boot tree leaves no phandles free");

	tree_start(&out, buffer, size);
	os_tree_write_reserve_map(&out);
	tree_begin_root(&out);
	tree_copy_properties(&out, tree, 0,
			     (const char *const[]){ "reserved-names", "reserved-ranges", NULL });
	os_tree_put_reserved_ranges(&out);

	fdt_for_each_subnode(node, tree, 0) {
		if (node == cpus)
			os_tree_write_cpus(&out, tree, node);
		else if (!is_ours_to_write(tree, node))
			copy_subtree(&out, tree, node);
		else if (chosen < 0 && tree_is_named(tree, node, "chosen"))
			chosen = node;
		else if (reserved < 0 && tree_is_named(tree, node, "reserved-memory"))
			reserved = node;
	}
	write_chosen(&out, tree, chosen);
	os_tree_write_reserved_memory(&out, tree, reserved);
	if (pci_is_present)
		os_tree_write_pci(&out, ++last_phandle);
	else
		write_interrupt_controller(&out);
	os_tree_write_opal(&out, facts);
	imc_publish_counters(facts->catalog, &out, last_phandle + 1);

	if (!tree_finish(&out, why))
		return false;
	fdt_set_boot_cpuid_phys(buffer, facts->boot_pir);
	return true;
}

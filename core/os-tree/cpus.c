// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Writes /cpus: the cores in order, each with its NUMA node and its features. */
#include "os-tree.h"

#include "lib/byte-order.h"
#include "registers.h"
#include "topology.h"

/* ibm,pa-features holds a count of feature bytes, a type, and then those bytes. */
#define FEATURES_HEADER		     2
#define FEATURE_BYTES		     64
#define FEATURE_TRANSACTIONAL_MEMORY 22
#define FEATURE_RADIX		     40
#define FEATURE_PRESENT		     0x80

/* How many memory protection keys there are for data, and for code. */
#define STORAGE_KEYS 32

/* Encodes a page size of the radix MMU: its code in the tlbie instruction, and its log2. */
#define RADIX_PAGE(code, shift) to_be32((uint32_t)(code) << 29 | (shift))

/* QEMU 7.2 lists a POWER8's features, so Linux would use the older hash MMU instead of radix. */
static void put_features(struct tree_writer *out, const void *tree, int node)
{
	uint8_t features[FEATURES_HEADER + FEATURE_BYTES] = { 0 };
	int size;
	const void *given = fdt_getprop(tree, node, "ibm,pa-features", &size);

	if (given && size > FEATURES_HEADER + FEATURE_RADIX) {
		tree_put(out, "ibm,pa-features", given, size);
		return;
	}
	if (given)
		memcpy(features, given, size);
	features[0] = FEATURE_BYTES;
	features[FEATURES_HEADER + FEATURE_TRANSACTIONAL_MEMORY] = 0;
	features[FEATURES_HEADER + FEATURE_RADIX] = FEATURE_PRESENT;
	tree_put(out, "ibm,pa-features", features, sizeof(features));
}

static void write_core(struct tree_writer *out, const void *tree, const struct cpu *first)
{
	static const char *const replaced[] = {
		"ibm,pa-features", "ibm,processor-radix-AP-encodings", "ibm,associativity",
		"ibm,dec-bits",	   "ibm,processor-storage-keys",       NULL,
	};
	be32 radix_pages[] = { RADIX_PAGE(0, 12), RADIX_PAGE(5, 16), RADIX_PAGE(1, 21),
			       RADIX_PAGE(2, 30) };
	be32 keys[] = { to_be32(STORAGE_KEYS), to_be32(STORAGE_KEYS) };

	tree_begin_node(out, fdt_get_name(tree, first->node, NULL));
	tree_copy_properties(out, tree, first->node, replaced);
	put_features(out, tree, first->node);
	tree_put(out, "ibm,processor-radix-AP-encodings", radix_pages, sizeof(radix_pages));
	tree_put_u32(out, "ibm,dec-bits", DECREMENTER_BITS);
	tree_put(out, "ibm,processor-storage-keys", keys, sizeof(keys));
	os_tree_put_numa_node(out, first->chip->id);
	tree_end_node(out);
}

/* Linux numbers CPUs in tree order, and QEMU lists them backwards. */
void os_tree_write_cpus(struct tree_writer *out, const void *tree, int cpus)
{
	tree_begin_node(out, "cpus");
	tree_copy_properties(out, tree, cpus, NULL);
	for_each_cpu(cpu)
		if (cpu->node)
			write_core(out, tree, cpu);
	tree_end_node(out);
}

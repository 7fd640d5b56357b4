/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The device tree that the OS receives. */
#ifndef OS_TREE_H
#define OS_TREE_H

#include "imc-catalog.h"

struct os_tree_facts {
	const void *boot_tree; /* checked, and read by topology_read() */
	struct imc_catalog *catalog; /* pruned */
	const struct imc_origin *origin;
	uint32_t boot_pir;
	uint64_t opal_entry;
	uint64_t opal_size;
};

MUST_CHECK bool os_tree_write(void *buffer, size_t size,
			      const struct os_tree_facts *facts,
			      struct reason *why);

/* Its parts. */
void os_tree_write_cpus(struct tree_writer *out, const void *tree, int cpus);
void os_tree_write_opal(struct tree_writer *out,
			const struct os_tree_facts *facts);
void os_tree_put_numa_node(struct tree_writer *out, uint32_t chip_id);

#endif

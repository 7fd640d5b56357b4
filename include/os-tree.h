/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The device tree that the OS receives. */
#pragma once

#include "imc.h"

struct os_tree_facts {
	const void *boot_tree; /* already checked, and read by topology_read() */
	struct timc_catalog *catalog;
	uint32_t boot_pir;
	uint64_t opal_entry;
	uint64_t opal_size;
};

MUST_CHECK bool os_tree_write(void *buffer, size_t size, const struct os_tree_facts *facts,
			      struct reason *why);

/* Each of these writes one part of the tree. */
void os_tree_write_cpus(struct tree_writer *out, const void *tree, int cpus);
void os_tree_write_opal(struct tree_writer *out, const struct os_tree_facts *facts);
void os_tree_write_idle_states(struct tree_writer *out);
void os_tree_write_pci(struct tree_writer *out, uint32_t controller_phandle);
void os_tree_write_reserve_map(struct tree_writer *out);
void os_tree_put_reserved_ranges(struct tree_writer *out);
/* @first is the loader's first /reserved-memory, or negative if it has none. */
void os_tree_write_reserved_memory(struct tree_writer *out, const void *tree, int first);

/* Helpers that the parts share. */
void os_tree_put_numa_node(struct tree_writer *out, uint32_t chip_id);
/* Must this node of the loader's tree be hidden from the OS? */
bool os_tree_is_withheld(const void *tree, int node);
void os_tree_copy_children(struct tree_writer *out, const void *tree, int parent);

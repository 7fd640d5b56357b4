/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * PCI host bridges with functions behind them, and XIVE's registers. A bridge answers only at the
 * address that its SCOM registers give it, and a function only on the bus that its bridge names.
 */
#pragma once

#include <stdbool.h>

#include "lib/tree.h"

struct fake_function {
	const struct fake_function *parent; /* NULL for a root port */
	uint32_t chip, index; /* of its host bridge */
	uint8_t devfn;
	uint8_t config[256];
};

/* Call it after fake_machine_build(). */
void fake_pci_reset(void);

/* Adds a host bridge, and returns its root port. */
struct fake_function *fake_pci_add_bridge(uint32_t chip, uint32_t index);
struct fake_function *fake_pci_add(const struct fake_function *parent, uint8_t devfn,
				   bool is_bridge, uint8_t pin);

/* Writes the nodes of a chip's host bridges, as QEMU has them in its xscom node. */
void fake_pci_describe(struct tree_writer *out, uint32_t chip);
/* Returns a loader's tree that holds only these. */
const void *fake_pci_tree(void);

/* The last value written to a bridge's register, to an entry of its tables, or to any address. */
uint64_t fake_pci_register(const struct fake_function *root, uint32_t offset);
uint64_t fake_pci_table(const struct fake_function *root, uint32_t table, uint32_t entry);
uint64_t fake_mmio_peek(uint64_t address);

/* The RAM that XIVE was given for a type of table, or 0. */
uint64_t fake_xive_table(unsigned int type);

/* Counts the writes to all of these devices. */
extern unsigned long fake_pci_writes;

/* If set, this runs once, after the next write that selects a configuration register. */
extern void (*fake_pci_interruption)(void);

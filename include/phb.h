/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * A PHB (PCI host bridge): POWER9's PHB4 and its successor, PHB5, as QEMU models them. The callers
 * check all arguments. Functions that return int64_t give an OPAL result.
 */
#pragma once

#include "lib/bits.h"
#include "lock.h"
#include "topology.h"

#define PHBS_PER_CHIP 6

/* A PE (partitionable endpoint) is a group of devices that share their DMA windows. */
#define PHB_PES		256
#define PHB_DMA_WINDOWS (2 * PHB_PES)

/* The bridges share a table in RAM that gives each function's PE, so bus numbers are unique. */
#define PCI_BUS_LIMIT 64
#define PE_TABLE_SIZE (PCI_BUS_LIMIT * 256ul * sizeof(uint16_t))

/* The windows through which the processor reaches devices' memory. */
#define PHB_WINDOW32_BUS_ADDRESS 0x80000000ul
#define PHB_WINDOW32_SIZE	 (2048 * MIB)
#define PHB_WINDOW64_SIZE	 (65536 * MIB)

/* A function's address is its bus, device and function numbers (bdfn), in 8, 5 and 3 bits. */
#define PCI_BUS(bdfn)	   ((bdfn) >> 8)
#define PCI_SLOT(bdfn)	   ((bdfn) >> 3 & 0x1f)
#define PCI_FUNCTION(bdfn) ((bdfn)&7)
#define PCI_ROOT_PORT	   0
#define PCI_CONFIG_SIZE	   4096

struct phb {
	const struct chip *chip;
	uint32_t index; /* on its chip */
	uint64_t registers, interrupt_pages, window32, window64;
	uint32_t first_interrupt;
	uint16_t *pe_table; /* big-endian */
	struct lock lock;
};

/*
 * Gives the bridge its addresses, after which configuration space works. @scom_base is its first
 * SCOM register. Returns false if it does not answer.
 */
MUST_CHECK bool phb_open(struct phb *phb, const struct chip *chip, uint32_t index,
			 uint32_t scom_base);

/* Connects its interrupts to XIVE, and opens its windows. */
void phb_connect(struct phb *phb, uint64_t pe_table);

/* An absent function reads as all ones. @offset is a multiple of @width, which is 1, 2 or 4. */
int64_t phb_config_read(struct phb *phb, uint16_t bdfn, uint32_t offset, unsigned int width,
			uint32_t *value);
int64_t phb_config_write(struct phb *phb, uint16_t bdfn, uint32_t offset, unsigned int width,
			 uint32_t value);

/* Call this after changing the PE table, since the bridge caches it. */
void phb_reload_pes(const struct phb *phb);

/* Sets a DMA window to translate through the OS's table, to pass addresses through, or to fail. */
int64_t phb_translate_dma(struct phb *phb, uint32_t window, uint64_t table, unsigned int levels,
			  uint64_t table_size, uint64_t page_size);
int64_t phb_bypass_dma(struct phb *phb, uint32_t window);
int64_t phb_block_dma(struct phb *phb, uint32_t window);

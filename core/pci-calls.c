// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The OPAL calls for PCI. The first argument of each is a domain's id. */
#include "lib/byte-order.h"
#include "memory-map.h"
#include "opal.h"
#include "pci.h"
#include "xive.h"

#define PCI_CALL(token, handler) OPAL_CALL_IF(pci_is_present, token, handler)

/* SET_PE compares no bit of a bus number for 0, and n + 1 of them for n from 2 to 7. */
#define MATCH_ANY_BUS	0
#define MATCH_WHOLE_BUS 7

#define DMA_LEVEL_LIMIT	   5
#define DMA_SMALLEST	   (4 * KIB)
#define DMA_LARGEST_TABLE  (1ul << 42)
#define DMA_LARGEST_PAGE   (1024 * MIB)
#define DMA_BYPASS_ADDRESS (1ul << 59)

/* A device raises a message interrupt by writing to these. The data holds 5 bits of its number. */
#define MSI_ADDRESS_32	 0xffff0000ul
#define MSI_ADDRESS_64	 (1ul << 60)
#define MSIS_PER_ADDRESS 32

/* Returns NULL unless both the domain and the PE exist. */
static struct pci_domain *domain_with_pe(uint64_t id, uint64_t pe)
{
	return pe < PHB_PES ? pci_domain_find(id) : NULL;
}

static struct pci_domain *domain_with_register(uint64_t id, uint64_t bdfn, uint64_t offset,
					       unsigned int width)
{
	if (bdfn > UINT16_MAX || offset >= PCI_CONFIG_SIZE || offset % width)
		return NULL;
	return pci_domain_find(id);
}

static int64_t read_config(uint64_t id, uint64_t bdfn, uint64_t offset, uint64_t address,
			   unsigned int width)
{
	struct pci_domain *domain = domain_with_register(id, bdfn, offset, width);
	void *output = os_buffer(address, width);
	uint32_t value;
	int64_t result;

	if (!domain || !output)
		return OPAL_PARAMETER;
	result = phb_config_read(&domain->phb, bdfn, offset, width, &value);
	store_be(output, width, value);
	return result;
}

static int64_t write_config(uint64_t id, uint64_t bdfn, uint64_t offset, uint64_t value,
			    unsigned int width)
{
	struct pci_domain *domain = domain_with_register(id, bdfn, offset, width);

	if (!domain || value >> 8 * width)
		return OPAL_PARAMETER;
	return phb_config_write(&domain->phb, bdfn, offset, width, value);
}

#define CONFIG_CALL(token, action, width)                                                   \
	static int64_t opal_##action##_##width(uint64_t id, uint64_t bdfn, uint64_t offset, \
					       uint64_t last)                               \
	{                                                                                   \
		return action(id, bdfn, offset, last, width);                               \
	}                                                                                   \
	PCI_CALL(token, opal_##action##_##width)

CONFIG_CALL(OPAL_PCI_CONFIG_READ_BYTE, read_config, 1);
CONFIG_CALL(OPAL_PCI_CONFIG_READ_HALF_WORD, read_config, 2);
CONFIG_CALL(OPAL_PCI_CONFIG_READ_WORD, read_config, 4);
CONFIG_CALL(OPAL_PCI_CONFIG_WRITE_BYTE, write_config, 1);
CONFIG_CALL(OPAL_PCI_CONFIG_WRITE_HALF_WORD, write_config, 2);
CONFIG_CALL(OPAL_PCI_CONFIG_WRITE_WORD, write_config, 4);

/*
 * Puts all functions that match @bdfn into a PE, or takes them out. Bus 0 is left alone: all
 * domains have one, and its root port does no DMA.
 */
static int64_t opal_pci_set_pe(uint64_t id, uint64_t pe, uint64_t bdfn, uint64_t bus_match,
			       uint64_t slot_match, uint64_t function_match, uint64_t is_map)
{
	struct pci_domain *domain = domain_with_pe(id, pe);
	uint32_t mask = (slot_match ? 0xf8 : 0) | (function_match ? 0x07 : 0);

	if (!domain || bdfn > UINT16_MAX || bus_match == 1 || bus_match > MATCH_WHOLE_BUS ||
	    (slot_match | function_match | is_map) > 1)
		return OPAL_PARAMETER;
	if (bus_match != MATCH_ANY_BUS)
		mask |= 0xff00 << (MATCH_WHOLE_BUS - bus_match);

	for (uint32_t other = domain->functions->first_bus << 8;
	     PCI_BUS(other) <= domain->functions->last_bus; other++)
		if (!((other ^ bdfn) & mask))
			store_be(&domain->phb.pe_table[other], sizeof(uint16_t), is_map ? pe : 0);
	phb_reload_pes(&domain->phb);
	return OPAL_SUCCESS;
}
PCI_CALL(OPAL_PCI_SET_PE, opal_pci_set_pe);

static bool is_dma_size(uint64_t size, uint64_t largest)
{
	return size >= DMA_SMALLEST && size <= largest && !(size & (size - 1));
}

/* A table of size 0 closes the window. The table's entries are the OS's business. */
static int64_t opal_pci_map_pe_dma_window(uint64_t id, uint64_t pe, uint64_t window,
					  uint64_t levels, uint64_t table, uint64_t table_size,
					  uint64_t page_size)
{
	struct pci_domain *domain = domain_with_pe(id, pe);

	if (!domain || window / 2 != pe)
		return OPAL_PARAMETER;
	if (!table_size)
		return phb_block_dma(&domain->phb, window);
	if (!levels || levels > DMA_LEVEL_LIMIT || !is_dma_size(table_size, DMA_LARGEST_TABLE) ||
	    !is_dma_size(page_size, DMA_LARGEST_PAGE) || table % DMA_SMALLEST ||
	    !memory_is_os_ram(table, table_size))
		return OPAL_PARAMETER;
	return phb_translate_dma(&domain->phb, window, table, levels, table_size, page_size);
}
PCI_CALL(OPAL_PCI_MAP_PE_DMA_WINDOW, opal_pci_map_pe_dma_window);

/* A PE's second window can bypass translation. QEMU then ignores the size, unless it is 0. */
static int64_t opal_pci_map_pe_dma_window_real(uint64_t id, uint64_t pe, uint64_t window,
					       uint64_t start, uint64_t size)
{
	struct pci_domain *domain = domain_with_pe(id, pe);

	if (!domain || window != 2 * pe + 1)
		return OPAL_PARAMETER;
	if (!size)
		return phb_block_dma(&domain->phb, window);
	return start == DMA_BYPASS_ADDRESS ? phb_bypass_dma(&domain->phb, window) : OPAL_PARAMETER;
}
PCI_CALL(OPAL_PCI_MAP_PE_DMA_WINDOW_REAL, opal_pci_map_pe_dma_window_real);

/* Tells what a device must write, and where, to raise a domain's message interrupt @number. */
static int64_t get_msi(uint64_t id, uint64_t number, uint64_t count, uint64_t where, uint64_t what,
		       size_t width)
{
	void *address = os_buffer(where, width), *data = os_buffer(what, sizeof(be32));
	uint64_t base = width == sizeof(be64) ? MSI_ADDRESS_64 : MSI_ADDRESS_32;

	if (!pci_domain_find(id) || !address || !data || number >= XIVE_GROUP_MESSAGES || !count ||
	    count > XIVE_GROUP_MESSAGES - number)
		return OPAL_PARAMETER;
	store_be(address, width, base | ALIGN_DOWN(number, MSIS_PER_ADDRESS) << 4);
	store_be(data, sizeof(be32), number % MSIS_PER_ADDRESS);
	return OPAL_SUCCESS;
}

static int64_t opal_get_msi_32(uint64_t id, uint64_t pe, uint64_t number, uint64_t count,
			       uint64_t where, uint64_t what)
{
	return pe < PHB_PES ? get_msi(id, number, count, where, what, 4) : OPAL_PARAMETER;
}
PCI_CALL(OPAL_GET_MSI_32, opal_get_msi_32);

static int64_t opal_get_msi_64(uint64_t id, uint64_t pe, uint64_t number, uint64_t count,
			       uint64_t where, uint64_t what)
{
	return pe < PHB_PES ? get_msi(id, number, count, where, what, 8) : OPAL_PARAMETER;
}
PCI_CALL(OPAL_GET_MSI_64, opal_get_msi_64);

static int64_t block_all_dma(struct phb *phb)
{
	int64_t result = OPAL_SUCCESS;

	for (uint32_t window = 0; window < PHB_DMA_WINDOWS && result == OPAL_SUCCESS; window++)
		result = phb_block_dma(phb, window);
	return result;
}

/* A reset is over when it has been asserted. QEMU's links and bridges have no errors to clear. */
static int64_t opal_pci_reset(uint64_t id, uint64_t scope, uint64_t is_assert)
{
	struct pci_domain *domain = pci_domain_find(id);

	if (!domain || !scope || scope > OPAL_RESET_PCI_IODA_TABLE || is_assert > 1)
		return OPAL_PARAMETER;
	if (!is_assert || scope == OPAL_RESET_PCI_LINK || scope == OPAL_RESET_PHB_ERROR)
		return OPAL_SUCCESS;
	if (scope == OPAL_RESET_PCI_IODA_TABLE)
		return block_all_dma(&domain->phb);
	return pci_reset_devices(domain);
}
PCI_CALL(OPAL_PCI_RESET, opal_pci_reset);

/* Real hardware freezes a PE after an error. QEMU never does. */
static int64_t opal_pci_eeh_freeze_status(uint64_t id, uint64_t pe, uint64_t state_address,
					  uint64_t error_address)
{
	void *state = os_buffer(state_address, 1), *error = os_buffer(error_address, 2);

	if (!domain_with_pe(id, pe) || !state || !error)
		return OPAL_PARAMETER;
	store_be(state, 1, 0);
	store_be(error, 2, 0);
	return OPAL_SUCCESS;
}
PCI_CALL(OPAL_PCI_EEH_FREEZE_STATUS, opal_pci_eeh_freeze_status);

/* These thaw a PE, or say which addresses and interrupts are its own, so that it can be frozen. */
static int64_t nothing_freezes(uint64_t id, uint64_t pe)
{
	return domain_with_pe(id, pe) ? OPAL_SUCCESS : OPAL_PARAMETER;
}
PCI_CALL(OPAL_PCI_EEH_FREEZE_CLEAR, nothing_freezes);
PCI_CALL(OPAL_PCI_MAP_PE_MMIO_WINDOW, nothing_freezes);
PCI_CALL(OPAL_PCI_SET_XIVE_PE, nothing_freezes);

/* This says which PEs freeze together. */
static int64_t opal_pci_set_peltv(uint64_t id, uint64_t parent, uint64_t child)
{
	return child < PHB_PES ? nothing_freezes(id, parent) : OPAL_PARAMETER;
}
PCI_CALL(OPAL_PCI_SET_PELTV, opal_pci_set_peltv);

/* QEMU reads the OS's DMA table at each access, and so has no cached entry to drop. */
static int64_t opal_pci_tce_kill(uint64_t id, uint64_t kind, uint64_t pe)
{
	return kind <= 2 && domain_with_pe(id, pe) ? OPAL_SUCCESS : OPAL_PARAMETER;
}
PCI_CALL(OPAL_PCI_TCE_KILL, opal_pci_tce_kill);

/* The whole 64-bit window has been open since boot, so any part of it already works. */
static int64_t opal_pci_set_phb_mem_window(uint64_t id, uint64_t kind, uint64_t number,
					   uint64_t start, uint64_t bus_address, uint64_t size)
{
	const struct pci_domain *domain = pci_domain_find(id);
	uint64_t offset = domain ? start - domain->phb.window64 : UINT64_MAX;

	(void)kind, (void)number, (void)bus_address;
	return offset < PHB_WINDOW64_SIZE && size <= PHB_WINDOW64_SIZE - offset ? OPAL_SUCCESS
										: OPAL_PARAMETER;
}
PCI_CALL(OPAL_PCI_SET_PHB_MEM_WINDOW, opal_pci_set_phb_mem_window);

static int64_t opal_pci_phb_mmio_enable(uint64_t id)
{
	return pci_domain_find(id) ? OPAL_SUCCESS : OPAL_PARAMETER;
}
PCI_CALL(OPAL_PCI_PHB_MMIO_ENABLE, opal_pci_phb_mmio_enable);

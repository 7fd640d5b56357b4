// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The registers of a PCI host bridge. QEMU needs no link training, resets or delays. */
#include "phb.h"

#include "deadline.h"
#include "opal-api.h"
#include "xive.h"
#include "xscom.h"

/* The addresses are ours to choose. These are chip 0's first bridge's. */
#define WINDOW64_BASE	     0x0006000000000000ul
#define WINDOW32_BASE	     0x000600c000000000ul
#define INTERRUPT_PAGES_BASE 0x000600c300000000ul
#define INTERRUPT_PAGES_SIZE (512 * MIB)
#define REGISTERS_BASE	     0x000600c3c0000000ul
#define REGISTERS_SIZE	     MIB

/* SCOM registers, from the bridge's first. Six that hold addresses and masks come in a row. */
#define SCOM_ADDRESSES 0x0e
#define SCOM_ENABLES   0x14
#define ENABLE_ALL     IBM_BITS(0, 3)

#define FIRST_WIRE	      0x100
#define FIRST_WIRE_IN_EIGHTS  IBM_BITS(4, 12)
#define CONFIG_DATA	      0x130
#define CONFIG_ADDRESS	      0x140
#define CONFIG_ENABLE	      IBM_BIT(0)
#define CONFIG_BDFN	      IBM_BITS(4, 19)
#define CONFIG_OFFSET	      IBM_BITS(20, 31)
#define MODES		      0x160
#define MODE_MSI_32_AND_64    (IBM_BIT(8) | IBM_BIT(14))
#define PE_TABLE	      0x168
#define PE_TABLE_ENABLE	      IBM_BIT(0)
#define WINDOW32_START	      0x1a0
#define PE_CACHE_INVALIDATE   0x208
#define INVALIDATE_ALL	      IBM_BIT(0)
#define NOTIFY_ADDRESS	      0x300
#define NOTIFY_BASE	      0x308
#define CONTROL		      0x810
#define CONTROL_64K_PAGES     IBM_BIT(11)
#define ROOT_PORT_CONFIG      0x1000
#define ROOT_PORT_CONFIG_SIZE 0x800

/* The tables inside the bridge are reached through a pair of registers. */
#define TABLE_ADDRESS 0x220
#define TABLE_DATA    0x228
#define TABLE_NUMBER  IBM_BITS(11, 15)

#define DMA_TABLE      9
#define DMA_OS_TABLE   IBM_BITS(0, 47)
#define DMA_LEVELS     IBM_BITS(48, 50)
#define DMA_TABLE_SIZE IBM_BITS(51, 55)
#define DMA_PAGE_SIZE  IBM_BITS(59, 63)
#define DMA_BYPASS     IBM_BIT(51)

#define WINDOW_TABLE	 16
#define WINDOW_ENABLE	 IBM_BIT(0)
#define WINDOW_IS_32_BIT IBM_BIT(1)
#define WINDOW_MASK	 IBM_BITS(8, 51)

#define LOCK_TIMEOUT SECS(1)
#define ATTEMPTS     3

bool phb_open(struct phb *phb, const struct chip *chip, uint32_t index, uint32_t scom_base)
{
	uint64_t offset = (uint64_t)chip->id << chip->generation->chip_shift, enables;

	*phb = (struct phb){
		.lock = { LOCK_FREE },
		.chip = chip,
		.index = index,
		.registers = REGISTERS_BASE + offset + index * REGISTERS_SIZE,
		.interrupt_pages = INTERRUPT_PAGES_BASE + offset + index * INTERRUPT_PAGES_SIZE,
		.window32 = WINDOW32_BASE + offset + index * PHB_WINDOW32_SIZE,
		.window64 = WINDOW64_BASE + offset + index * PHB_WINDOW64_SIZE,
	};
	const uint64_t addresses[] = {
		phb->window32,	    -PHB_WINDOW32_SIZE, phb->window64,
		-PHB_WINDOW64_SIZE, phb->registers,	phb->interrupt_pages
	};

	if (xscom_read(chip, scom_base + SCOM_ENABLES, &enables) != OPAL_SUCCESS)
		return false;
	/* The addresses survive a reboot, and cannot be changed while they are enabled. */
	if (enables)
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(addresses); i++)
		if (xscom_write(chip, scom_base + SCOM_ADDRESSES + i, addresses[i] << 8) !=
		    OPAL_SUCCESS)
			return false;
	return xscom_write(chip, scom_base + SCOM_ENABLES, ENABLE_ALL) == OPAL_SUCCESS;
}

/* An access that takes two steps: one register selects what another reads or writes. */
struct access {
	uint32_t select_register;
	uint64_t selection;
	uint32_t data_register;
	unsigned int width; /* 8 is big-endian, and the others little-endian */
	bool is_write;
	uint64_t value;
};

static void move_data(const struct phb *phb, struct access *access)
{
	uint64_t address = phb->registers + access->data_register;

	if (access->width == sizeof(uint64_t))
		mmio_write64(address, access->value);
	else if (access->is_write)
		mmio_write_le(address, access->width, access->value);
	else
		access->value = mmio_read_le(address, access->width);
}

/* A call that takes the lock from us changes the selection, so we then start again. */
static int64_t make_access(struct phb *phb, struct access *access)
{
	for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
		lock(&phb->lock, LOCK_TIMEOUT);
		mmio_write64(phb->registers + access->select_register, access->selection);
		if (lock_is_mine(&phb->lock))
			move_data(phb, access);
		if (unlock(&phb->lock))
			return OPAL_SUCCESS;
	}
	return OPAL_BUSY;
}

static int64_t write_table(struct phb *phb, uint32_t table, uint32_t entry, uint64_t value)
{
	struct access access = {
		.select_register = TABLE_ADDRESS,
		.selection = FIELD_PUT(TABLE_NUMBER, table) | entry,
		.data_register = TABLE_DATA,
		.width = sizeof(uint64_t),
		.is_write = true,
		.value = value,
	};

	return make_access(phb, &access);
}

/* The mask goes first, or the window would for a moment have the wrong size. */
static void open_window(struct phb *phb, uint32_t number, uint64_t start, uint64_t size)
{
	write_table(phb, WINDOW_TABLE, 2 * number + 1, -size & WINDOW_MASK);
	write_table(phb, WINDOW_TABLE, 2 * number, WINDOW_ENABLE | start);
}

void phb_connect(struct phb *phb, uint64_t pe_table)
{
	uint64_t registers = phb->registers;

	phb->first_interrupt = xive_add_group(phb->interrupt_pages, phb->chip->id);
	phb->pe_table = real_pointer(pe_table);
	mmio_write64(registers + CONTROL, CONTROL_64K_PAGES);
	mmio_write64(registers + FIRST_WIRE,
		     FIELD_PUT(FIRST_WIRE_IN_EIGHTS, XIVE_GROUP_MESSAGES / 8));
	mmio_write64(registers + NOTIFY_ADDRESS, xive_notify_port());
	mmio_write64(registers + NOTIFY_BASE, phb->first_interrupt);
	mmio_write64(registers + MODES, MODE_MSI_32_AND_64);
	mmio_write64(registers + PE_TABLE, PE_TABLE_ENABLE | pe_table);
	mmio_write64(registers + WINDOW32_START, PHB_WINDOW32_BUS_ADDRESS);
	open_window(phb, 0, WINDOW_IS_32_BIT | phb->window32, PHB_WINDOW32_SIZE);
	open_window(phb, 1, phb->window64, PHB_WINDOW64_SIZE);
}

static struct access config_access(uint16_t bdfn, uint32_t offset, unsigned int width)
{
	return (struct access){
		.select_register = CONFIG_ADDRESS,
		.selection = CONFIG_ENABLE | FIELD_PUT(CONFIG_BDFN, bdfn) |
			     FIELD_PUT(CONFIG_OFFSET, ALIGN_DOWN(offset, 4)),
		.data_register = CONFIG_DATA + offset % 4,
		.width = width,
	};
}

static uint32_t all_ones(unsigned int width)
{
	return width == 1 ? UINT8_MAX : width == 2 ? UINT16_MAX : UINT32_MAX;
}

/* The root port's configuration space is among the bridge's registers, in whole words only. */
static uint64_t root_port_word(const struct phb *phb, uint32_t offset)
{
	return phb->registers + ROOT_PORT_CONFIG + ALIGN_DOWN(offset, 4);
}

int64_t phb_config_read(struct phb *phb, uint16_t bdfn, uint32_t offset, unsigned int width,
			uint32_t *value)
{
	struct access access = config_access(bdfn, offset, width);
	int64_t result = OPAL_SUCCESS;

	if (bdfn != PCI_ROOT_PORT)
		result = make_access(phb, &access);
	else if (offset < ROOT_PORT_CONFIG_SIZE)
		access.value = mmio_read_le(root_port_word(phb, offset), 4) >> offset % 4 * 8;
	*value = (result == OPAL_SUCCESS ? access.value : UINT32_MAX) & all_ones(width);
	return result;
}

/*
 * Returns the bits of a root port's word that writing a 1 would clear. A write to their neighbours
 * must not write them back.
 */
static uint32_t status_bits(const struct phb *phb, uint32_t offset)
{
	uint32_t express = mmio_read_le(root_port_word(phb, 0x34), 4) & 0xfc;
	uint32_t word = ALIGN_DOWN(offset, 4);
	bool has_status = word == 0x04 || word == 0x1c || word == express + 0x08 ||
			  word == express + 0x10 || word == express + 0x18;

	return has_status ? 0xffff0000 : 0;
}

int64_t phb_config_write(struct phb *phb, uint16_t bdfn, uint32_t offset, unsigned int width,
			 uint32_t value)
{
	struct access access = config_access(bdfn, offset, width);
	uint32_t shift = offset % 4 * 8, kept;

	if (bdfn != PCI_ROOT_PORT) {
		access.is_write = true;
		access.value = value;
		return make_access(phb, &access);
	}
	if (offset < ROOT_PORT_CONFIG_SIZE) {
		kept = ~(all_ones(width) << shift | status_bits(phb, offset));
		kept &= mmio_read_le(root_port_word(phb, offset), 4);
		mmio_write_le(root_port_word(phb, offset), 4, kept | value << shift);
	}
	return OPAL_SUCCESS;
}

void phb_reload_pes(const struct phb *phb)
{
	mmio_write64(phb->registers + PE_CACHE_INVALIDATE, INVALIDATE_ALL);
}

int64_t phb_translate_dma(struct phb *phb, uint32_t window, uint64_t table, unsigned int levels,
			  uint64_t table_size, uint64_t page_size)
{
	return write_table(phb, DMA_TABLE, window,
			   FIELD_PUT(DMA_OS_TABLE, table >> 12) |
				   FIELD_PUT(DMA_LEVELS, levels - 1) |
				   FIELD_PUT(DMA_TABLE_SIZE, __builtin_ctzl(table_size) - 11) |
				   FIELD_PUT(DMA_PAGE_SIZE, __builtin_ctzl(page_size) - 11));
}

int64_t phb_bypass_dma(struct phb *phb, uint32_t window)
{
	return write_table(phb, DMA_TABLE, window, DMA_BYPASS);
}

int64_t phb_block_dma(struct phb *phb, uint32_t window)
{
	return write_table(phb, DMA_TABLE, window, 0);
}

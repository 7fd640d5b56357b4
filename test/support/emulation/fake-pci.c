// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The model of PCI. Its numbers are the hardware's, not taken from the driver. */
#include "fake-pci.h"

#include <string.h>

#include "checkstop.h"
#include "fake-machine.h"
#include "fake-xscom.h"
#include "lib/byte-order.h"
#include "processor.h"

#define PBCQ(index)	   (0x4010c00 + 0x400 * (index))
#define SCOM(root, offset) fake_xscom_peek((root)->chip, PBCQ((root)->index) + 0x40 + (offset))

#define ROOT_LIMIT 20

unsigned long fake_pci_writes;
void (*fake_pci_interruption)(void);

static struct fake_function functions[400];
static size_t function_count;

static struct bridge {
	struct fake_function *root;
	uint64_t registers[0x1000 / 8], dma[512], windows[32];
} bridges[ROOT_LIMIT];
static size_t bridge_count;

static struct {
	uint64_t address, value;
} others[64];
static size_t other_count;
static uint64_t xive_selection, xive_tables[8];

struct fake_function *fake_pci_add(const struct fake_function *parent, uint8_t devfn,
				   bool is_bridge, uint8_t pin)
{
	struct fake_function *function = &functions[function_count++];

	*function = (struct fake_function){
		parent, parent ? parent->chip : 0, parent ? parent->index : 0, devfn, { 0 }
	};
	store_le(function->config, 4, 0x10001af4 + (function_count << 16));
	store_le(function->config + 0x0a, 2, is_bridge ? 0x0604 : 0x0100);
	function->config[0x3d] = pin;
	return function;
}

struct fake_function *fake_pci_add_bridge(uint32_t chip, uint32_t index)
{
	struct fake_function *root = fake_pci_add(NULL, 0, true, 0);

	root->chip = chip;
	root->index = index;
	bridges[bridge_count++] = (struct bridge){ .root = root };
	return root;
}

void fake_pci_describe(struct tree_writer *out, uint32_t chip)
{
	for (size_t i = bridge_count; i--;) {
		if (bridges[i].root->chip != chip)
			continue;
		tree_begin_nodef(out, "pbcq@%zx", i);
		tree_put_u32(out, "reg", PBCQ(bridges[i].root->index));
		tree_begin_node(out, "stack@0");
		tree_put_string(out, "compatible", "ibm,power9-phb-stack");
		tree_put_u32(out, "reg", 0);
		tree_put_u32(out, "ibm,phb-index", bridges[i].root->index);
		tree_end_node(out);
		tree_end_node(out);
	}
}

const void *fake_pci_tree(void)
{
	static uint64_t tree[1024];
	struct tree_writer out;
	struct reason why;

	tree_start(&out, tree, sizeof(tree));
	tree_begin_root(&out);
	for_each_fake_chip(chip) {
		tree_begin_nodef(&out, "xscom@%x", chip->id);
		tree_put_u32(&out, "ibm,chip-id", chip->id);
		fake_pci_describe(&out, chip->id);
		tree_end_node(&out);
	}
	if (!tree_finish(&out, &why))
		checkstop("%s", why.text);
	return tree;
}

static struct bridge *bridge_at(uint64_t address)
{
	for (struct bridge *bridge = bridges; bridge < bridges + bridge_count; bridge++)
		if (SCOM(bridge->root, 0x14) && address >> 20 == SCOM(bridge->root, 0x12) >> 28)
			return bridge;
	return NULL;
}

static uint64_t *table_entry(struct bridge *bridge, uint64_t table, uint32_t entry)
{
	if (table == 9 && entry < ARRAY_SIZE(bridge->dma))
		return &bridge->dma[entry];
	if (table == 16 && entry < ARRAY_SIZE(bridge->windows))
		return &bridge->windows[entry];
	checkstop("a bridge's table %lu has no entry %u", table, entry);
}

static void write_other(uint64_t address, uint64_t value)
{
	size_t i = 0;

	if (address == 0x0006030203100808 || address == 0x0006030200010000)
		xive_selection = value;
	else if (address == 0x0006030203100810 || address == 0x0006030200010008)
		xive_tables[xive_selection >> 48 & 7] = value & 0x0ffffffffffff000;
	while (i < other_count && others[i].address != address)
		i++;
	if (i == ARRAY_SIZE(others))
		checkstop("too many device registers");
	other_count += i == other_count;
	others[i].address = address;
	others[i].value = value;
}

static void write64(uint64_t address, uint64_t value)
{
	struct bridge *bridge = bridge_at(address);
	uint64_t offset = address & 0xfffff;
	void (*interruption)(void) = fake_pci_interruption;

	fake_pci_writes++;
	if (!bridge)
		return write_other(address, value);
	if (offset >= sizeof(bridge->registers) || offset % 8 || offset == 0x130)
		checkstop("a bridge has no 64-bit register 0x%lx", offset);
	bridge->registers[offset / 8] = value;
	if (offset == 0x228)
		*table_entry(bridge, bridge->registers[0x220 / 8] >> 48,
			     bridge->registers[0x220 / 8]) = value;
	if (offset == 0x140 && interruption) {
		fake_pci_interruption = NULL;
		interruption();
	}
}

void mmio_write8(uint64_t address, uint8_t value)
{
	write64(address, value);
}

static bool is_on_bus(const struct fake_function *function, uint8_t bus)
{
	if (!function->parent || function->parent->config[0x19] != bus)
		return false;
	for (function = function->parent; function; function = function->parent)
		if (bus < function->config[0x19] || bus > function->config[0x1a])
			return false;
	return true;
}

/* Returns NULL if no function answers. */
static uint8_t *config_at(uint64_t address, unsigned int width)
{
	struct bridge *bridge = bridge_at(address);
	uint64_t offset = address & 0xfffff, selection;

	if (bridge && offset - 0x1000 < 0x800 && width == 4 && offset % 4 == 0)
		return offset < 0x1100 ? &bridge->root->config[offset - 0x1000] : NULL;
	if (!bridge || offset / 4 != 0x130 / 4 || offset % width)
		checkstop("no register of %u bytes at 0x%lx", width, address);
	selection = bridge->registers[0x140 / 8];
	offset = (selection >> 32 & 0xffc) + offset % 4;
	for (struct fake_function *f = functions; f < functions + function_count; f++)
		if (selection >> 63 && offset < sizeof(f->config) &&
		    f->chip == bridge->root->chip && f->index == bridge->root->index &&
		    f->devfn == (uint8_t)(selection >> 44) && is_on_bus(f, selection >> 52))
			return f->config + offset;
	return NULL;
}

uint32_t mmio_read_le(uint64_t address, unsigned int width)
{
	const uint8_t *bytes = config_at(address, width);

	return bytes ? load_le(bytes, width) : UINT32_MAX >> (32 - 8 * width);
}

void mmio_write_le(uint64_t address, unsigned int width, uint32_t value)
{
	uint8_t *bytes = config_at(address, width);
	const struct fake_function *root = bridge_at(address)->root;

	fake_pci_writes++;
	/* Writing a 1 clears a bit of the root port's status. */
	if (bytes == root->config + 4)
		value = (value & 0xffff) | (load_le(bytes, 4) & ~value & 0xffff0000);
	if (bytes)
		store_le(bytes, width, value);
	for (struct fake_function *f = functions; f < functions + function_count; f++)
		if (root->config[0x3e] & 0x40 && f->parent && f->chip == root->chip &&
		    f->index == root->index)
			memset(f->config + 0x10, 0, 0x20);
}

static struct bridge *bridge_of(const struct fake_function *root)
{
	return bridge_at(SCOM(root, 0x12) >> 8);
}

uint64_t fake_pci_register(const struct fake_function *root, uint32_t offset)
{
	return bridge_of(root)->registers[offset / 8];
}

uint64_t fake_pci_table(const struct fake_function *root, uint32_t table, uint32_t entry)
{
	return *table_entry(bridge_of(root), table, entry);
}

uint64_t fake_mmio_peek(uint64_t address)
{
	for (size_t i = 0; i < other_count; i++)
		if (others[i].address == address)
			return others[i].value;
	return 0;
}

uint64_t fake_xive_table(unsigned int type)
{
	return xive_tables[type];
}

void fake_pci_reset(void)
{
	function_count = bridge_count = other_count = fake_pci_writes = 0;
	memset(xive_tables, 0, sizeof(xive_tables));
	fake_other_device = write64;
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Writes the interrupt controller, and each PCI host bridge with its functions. */
#include "os-tree.h"

#include "lib/byte-order.h"
#include "pci.h"
#include "xive.h"

#define THREAD_AREA_PAGES 4
#define LEVEL_TRIGGERED	  1
#define MEMORY_SPACE_32	  0x02000000

/* The top of the 32-bit window is where devices write their message interrupts. */
#define MSI_AREA_SIZE (64 * KIB)

#define TWO_CELLS(number) (uint32_t)((number) >> 32), (uint32_t)((number)&UINT32_MAX)

static void put_cells(struct tree_writer *out, const char *name, const uint32_t *cells, size_t size)
{
	char *value = tree_put_blank(out, name, size);

	for (size_t i = 0; value && i < size / sizeof(be32); i++)
		store_be(value + i * sizeof(be32), sizeof(be32), cells[i]);
}

#define PUT_CELLS(out, name, ...)                             \
	do {                                                  \
		const uint32_t cells_[] = { __VA_ARGS__ };    \
		put_cells(out, name, cells_, sizeof(cells_)); \
	} while (0)

static void write_controller(struct tree_writer *out, uint32_t phandle)
{
	static const char compatible[] = "ibm,opal-xive-pe\0ibm,opal-xive-vc";
	be64 pages[THREAD_AREA_PAGES][2];

	for (uint64_t i = 0; i < THREAD_AREA_PAGES; i++) {
		pages[i][0] = to_be64(XIVE_THREAD_AREA + (i << XIVE_PAGE_SHIFT));
		pages[i][1] = to_be64(1 << XIVE_PAGE_SHIFT);
	}
	tree_begin_node(out, "interrupt-controller");
	tree_put(out, "compatible", compatible, sizeof(compatible));
	tree_put(out, "reg", pages, sizeof(pages));
	PUT_CELLS(out, "ibm,xive-eq-sizes", XIVE_SMALL_QUEUE, XIVE_LARGE_QUEUE);
	tree_put(out, "interrupt-controller", "", 0);
	tree_put_u32(out, "#interrupt-cells", 2);
	tree_put_u32(out, "#address-cells", 0);
	tree_put_u32(out, "phandle", phandle);
	tree_end_node(out);
}

static void begin_function(struct tree_writer *out, const struct pci_function *function,
			   uint32_t first_wire, uint32_t controller)
{
	tree_begin_nodef(out, "%s@%x,%x", function->first_bus ? "pci" : "device",
			 PCI_SLOT(function->bdfn), PCI_FUNCTION(function->bdfn));
	PUT_CELLS(out, "reg", function->bdfn << 8, 0, 0, 0, 0);
	tree_put_u32(out, "vendor-id", function->vendor_and_device & UINT16_MAX);
	tree_put_u32(out, "device-id", function->vendor_and_device >> 16);
	tree_put_u32(out, "class-code", function->class_code);
	if (function->first_bus)
		tree_put_cell_counts(out, 3, 2);
	if (function->wire) {
		tree_put_u32(out, "interrupt-parent", controller);
		PUT_CELLS(out, "interrupts", first_wire + function->wire - 1, LEVEL_TRIGGERED);
	}
}

static void write_domain(struct tree_writer *out, const struct pci_domain *domain,
			 uint32_t controller)
{
	const struct phb *phb = &domain->phb;
	unsigned int open = 0;

	tree_begin_nodef(out, "pciex@%lx", phb->registers);
	tree_put_string(out, "compatible", "ibm,ioda3-phb");
	tree_put_string(out, "device_type", "pciex");
	tree_put_cell_counts(out, 3, 2);
	PUT_CELLS(out, "ranges", MEMORY_SPACE_32, TWO_CELLS(PHB_WINDOW32_BUS_ADDRESS),
		  TWO_CELLS(phb->window32), TWO_CELLS(PHB_WINDOW32_SIZE - MSI_AREA_SIZE));
	PUT_CELLS(out, "ibm,opal-m64-window", TWO_CELLS(phb->window64), TWO_CELLS(phb->window64),
		  TWO_CELLS(PHB_WINDOW64_SIZE));
	PUT_CELLS(out, "bus-range", 0, UINT8_MAX);
	PUT_CELLS(out, "ibm,opal-msi-ranges", phb->first_interrupt, XIVE_GROUP_MESSAGES);
	tree_put_u64(out, "ibm,opal-phbid", domain->id);
	tree_put_u32(out, "ibm,opal-num-pes", PHB_PES);
	tree_put_u32(out, "ibm,chip-id", phb->chip->id);
	os_tree_put_numa_node(out, phb->chip->id);

	for (size_t i = 0; i < domain->count; i++, open++) {
		for (; open > domain->functions[i].depth; open--)
			tree_end_node(out);
		begin_function(out, &domain->functions[i],
			       phb->first_interrupt + XIVE_GROUP_MESSAGES, controller);
	}
	while (open--)
		tree_end_node(out);
	tree_end_node(out);
}

void os_tree_write_pci(struct tree_writer *out, uint32_t controller_phandle)
{
	const struct pci_domain *domain;

	write_controller(out, controller_phandle);
	for (size_t i = 0; (domain = pci_domain_at(i)); i++)
		write_domain(out, domain, controller_phandle);
}

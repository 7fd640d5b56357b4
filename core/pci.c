// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Finds the PCI devices and numbers their buses. Linux assigns their addresses itself, but uses
 * only the functions that the device tree lists.
 */
#include "pci.h"

#include <string.h>

#include "lib/byte-order.h"
#include "lib/tree.h"
#include "log.h"
#include "memory-map.h"
#include "opal-api.h"
#include "processor.h"
#include "xive.h"
#include "xscom.h"

/* In configuration space. */
#define IDS		    0x00
#define CLASS_AND_REVISION  0x08
#define BUS_NUMBERS	    0x18
#define INTERRUPT_PIN	    0x3d
#define BRIDGE_CONTROL	    0x3e
#define RESET_SECONDARY_BUS 0x40

#define CLASS_BRIDGE	0x0604
#define PINS		4
#define STACK_REGISTERS 0x40

_Static_assert(PE_TABLE_SIZE <= XIVE_TABLES_START, "the PE table fits in front of XIVE's tables");

bool pci_is_present;

static struct pci_domain domains[XIVE_GROUP_LIMIT];
static struct pci_function functions[PCI_FUNCTION_LIMIT];
static size_t domain_count, function_count;
static unsigned int bus_count;

struct pci_domain *pci_domain_at(size_t index)
{
	return index < domain_count ? &domains[index] : NULL;
}

struct pci_domain *pci_domain_find(uint64_t id)
{
	for (size_t i = 0; i < domain_count; i++)
		if (domains[i].id == id)
			return &domains[i];
	return NULL;
}

static uint32_t read_config(struct phb *phb, uint16_t bdfn, uint32_t offset, unsigned int width)
{
	uint32_t value;

	phb_config_read(phb, bdfn, offset, width, &value);
	return value;
}

static int64_t number_buses(struct phb *phb, const struct pci_function *bridge)
{
	return phb_config_write(phb, bridge->bdfn, BUS_NUMBERS, 4,
				PCI_BUS(bridge->bdfn) | bridge->first_bus << 8 |
					bridge->last_bus << 16);
}

/* Returns NULL if there is no such function, or no room for it. */
static struct pci_function *add_function(struct pci_domain *domain, uint16_t bdfn,
					 const struct pci_function *parent)
{
	struct pci_function found = {
		.vendor_and_device = read_config(&domain->phb, bdfn, IDS, 4),
		.bdfn = bdfn,
		.depth = parent ? parent->depth + 1 : 0,
		.rotation = ((parent ? parent->rotation : 0) + PCI_SLOT(bdfn)) % PINS,
	};
	uint32_t pin;

	if (!found.vendor_and_device || found.vendor_and_device == UINT32_MAX)
		return NULL;
	found.class_code = read_config(&domain->phb, bdfn, CLASS_AND_REVISION, 4) >> 8;
	if (function_count == PCI_FUNCTION_LIMIT ||
	    (found.class_code >> 8 == CLASS_BRIDGE &&
	     (bus_count == PCI_BUS_LIMIT || found.depth == PCI_DEPTH_LIMIT))) {
		log_warning("pci %04lx:%02x:%02x.%x: left out: the limits are %u functions, "
			    "%u buses and %u levels",
			    domain->id, PCI_BUS(bdfn), PCI_SLOT(bdfn), PCI_FUNCTION(bdfn),
			    PCI_FUNCTION_LIMIT, PCI_BUS_LIMIT, PCI_DEPTH_LIMIT);
		return NULL;
	}
	pin = read_config(&domain->phb, bdfn, INTERRUPT_PIN, 1);
	if (pin >= 1 && pin <= PINS)
		found.wire = (pin - 1 + found.rotation) % PINS + 1;
	if (found.class_code >> 8 == CLASS_BRIDGE) {
		found.first_bus = bus_count++;
		/* Until we know better, every higher bus is behind it. */
		found.last_bus = UINT8_MAX;
		number_buses(&domain->phb, &found);
	}
	domain->count++;
	functions[function_count] = found;
	return &functions[function_count++];
}

/* This does not recurse, so that the build can check a bound on the stack. */
static void enumerate(struct pci_domain *domain)
{
	struct pci_function *path[PCI_DEPTH_LIMIT] = { add_function(domain, PCI_ROOT_PORT, NULL) };
	unsigned int depth = path[0] && path[0]->first_bus, next = 0;

	while (depth) {
		struct pci_function *bridge = path[depth - 1], *found;

		if (next > UINT8_MAX) {
			bridge->last_bus = bus_count - 1;
			number_buses(&domain->phb, bridge);
			next = (bridge->bdfn & UINT8_MAX) + 1;
			depth--;
		} else if (!(found = add_function(domain, bridge->first_bus << 8 | next, bridge))) {
			/* A slot without function 0 is empty. */
			next += PCI_FUNCTION(next) ? 1 : 8;
		} else if (found->first_bus) {
			path[depth++] = found;
			next = 0;
		} else {
			next++;
		}
	}
}

static void add_domain(const struct chip *chip, uint32_t index, uint32_t scom_base)
{
	struct pci_domain domain = { .id = chip->id * 8 + index,
				     .functions = &functions[function_count] };
	unsigned int buses_before = bus_count;

	/* QEMU 7.2 also lists bridges that the machine lacks. */
	if (!phb_open(&domain.phb, chip, index, scom_base))
		return;
	enumerate(&domain);
	if (domain.count > 1 && domain_count < ARRAY_SIZE(domains)) {
		domains[domain_count++] = domain;
		return;
	}
	if (domain.count > 1)
		log_warning("pci %04lx: left out: the limit is %zu host bridges with devices",
			    domain.id, ARRAY_SIZE(domains));
	function_count -= domain.count;
	bus_count = buses_before;
}

/* What matters of a node on the path to a bridge's: xscom, then pbcq, then stack. */
struct node {
	uint32_t reg, chip_id, phb_index;
	bool is_stack;
};

static struct node read_node(struct tree_cursor *cursor)
{
	struct node node = { UINT32_MAX, UINT32_MAX, UINT32_MAX, false };
	struct tree_property property;

	while (tree_next_property(cursor, &property)) {
		if (property.size < (int)sizeof(be32))
			continue;
		if (!strcmp(property.name, "reg"))
			node.reg = load_be(property.value, sizeof(be32));
		else if (!strcmp(property.name, "ibm,chip-id"))
			node.chip_id = load_be(property.value, sizeof(be32));
		else if (!strcmp(property.name, "ibm,phb-index"))
			node.phb_index = load_be(property.value, sizeof(be32));
		else if (!strcmp(property.name, "compatible"))
			node.is_stack = tree_list_contains(property.value, property.size,
							   "ibm,power9-phb-stack") ||
					tree_list_contains(property.value, property.size,
							   "ibm,power10-phb-stack");
	}
	return node;
}

/* Fills in the first SCOM register of each bridge that the tree lists. */
static void find_bridges(const void *tree, uint32_t bases[CHIP_LIMIT][PHBS_PER_CHIP])
{
	struct tree_cursor cursor = tree_cursor_at(tree, 0);
	struct node path[3], *chip = path, *pbcq = path + 1, *stack = path + 2;
	bool in_chip = false;
	const char *name;

	while ((name = tree_next_node(&cursor))) {
		uint64_t base;

		if (cursor.depth == 1)
			in_chip = !strncmp(name, "xscom", strlen("xscom"));
		if (!in_chip || cursor.depth > 3)
			continue;
		path[cursor.depth - 1] = read_node(&cursor);
		if (cursor.depth < 3 || !stack->is_stack)
			continue;
		base = pbcq->reg + STACK_REGISTERS * (stack->reg + 1ul);
		if (chip_find(chip->chip_id) && stack->phb_index < PHBS_PER_CHIP &&
		    base + STACK_REGISTERS <= XSCOM_REGISTER_LIMIT)
			bases[chip->chip_id][stack->phb_index] = base;
		else
			log_warning("pci: %s lacks a valid chip, reg or ibm,phb-index", name);
	}
}

static bool connect_domains(struct reason *why)
{
	uint64_t block = memory_claim("pci", XIVE_TABLES_END, 0);

	if (!block)
		return refuse(why, "no room for its tables");
	if (!xive_start(block, why))
		return false;
	memset(real_pointer(block), 0, PE_TABLE_SIZE);
	for (size_t i = 0; i < domain_count; i++)
		phb_connect(&domains[i].phb, block);
	return true;
}

void pci_start(const void *tree)
{
	uint32_t bases[CHIP_LIMIT][PHBS_PER_CHIP] = { 0 };
	struct reason why;

	domain_count = function_count = 0;
	bus_count = 1; /* every root port is on bus 0 */
	pci_is_present = false;
	xive_turn_off();
	find_bridges(tree, bases);
	for_each_chip(chip)
		for (uint32_t index = 0; index < PHBS_PER_CHIP; index++)
			if (bases[chip->id][index])
				add_domain(chip, index, bases[chip->id][index]);
	if (!domain_count)
		return;

	pci_is_present = connect_domains(&why);
	if (pci_is_present)
		log_info("pci: host bridges: %zu, functions: %zu", domain_count, function_count);
	else
		log_error("no PCI: %s", why.text);
}

int64_t pci_reset_devices(struct pci_domain *domain)
{
	struct phb *phb = &domain->phb;
	uint32_t control = read_config(phb, PCI_ROOT_PORT, BRIDGE_CONTROL, 2);
	int64_t result = OPAL_SUCCESS;

	phb_config_write(phb, PCI_ROOT_PORT, BRIDGE_CONTROL, 2, control | RESET_SECONDARY_BUS);
	phb_config_write(phb, PCI_ROOT_PORT, BRIDGE_CONTROL, 2, control & ~RESET_SECONDARY_BUS);
	for (size_t i = 0; i < domain->count && result == OPAL_SUCCESS; i++)
		if (domain->functions[i].first_bus)
			result = number_buses(phb, &domain->functions[i]);
	return result;
}

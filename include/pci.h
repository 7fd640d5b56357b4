/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The PCI devices of the machine. The list is made at boot, and never changes. */
#pragma once

#include "phb.h"

#define PCI_FUNCTION_LIMIT 256
#define PCI_DEPTH_LIMIT	   16 /* bridges behind bridges */

struct pci_function {
	uint32_t vendor_and_device, class_code;
	uint16_t bdfn;
	uint8_t depth; /* 0 for a root port */
	uint8_t wire; /* its host bridge's INTA to INTD as 1 to 4, or 0 if it has no pin */
	uint8_t rotation; /* what the slots on its path add to a pin's number */
	uint8_t first_bus, last_bus; /* behind it; 0 unless it is a bridge */
};

/* A host bridge with a device behind it. Its functions are listed depth first. */
struct pci_domain {
	uint64_t id;
	struct phb phb;
	struct pci_function *functions;
	size_t count;
};

/* If this is false, the OS hears nothing of PCI or XIVE. */
extern bool pci_is_present;

/* Finds the host bridges in a checked tree, and their devices. It logs what it has to leave out. */
void pci_start(const void *tree);

/* These return NULL if there is no such domain. */
struct pci_domain *pci_domain_at(size_t index);
struct pci_domain *pci_domain_find(uint64_t id);

/* Resets everything behind the root port, and gives the bridges their bus numbers again. */
int64_t pci_reset_devices(struct pci_domain *domain);

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Writes numbers and strings as properties, through the host firmware's tree services. */
#pragma once

#include <stdio.h>
#include <string.h>

#include "../telemark-imc.h"
#include "lib/byte-order.h"

/* Begins the node NAME@ADDRESS, with the address as its reg. */
static inline void begin_numbered_node(void *tree, const char *name, uint32_t address)
{
	be32 reg = to_be32(address);
	char full_name[32];

	snprintf(full_name, sizeof(full_name), "%s@%x", name, address);
	timc_host_begin_node(tree, full_name);
	timc_host_put_property(tree, "reg", &reg, sizeof(reg));
}

static inline void put_u32(void *tree, const char *name, uint32_t value)
{
	timc_host_put_property(tree, name, &(be32){ to_be32(value) }, sizeof(be32));
}

static inline void put_u64(void *tree, const char *name, uint64_t value)
{
	timc_host_put_property(tree, name, &(be64){ to_be64(value) }, sizeof(be64));
}

/* Puts nothing if @value is NULL. */
static inline void put_string(void *tree, const char *name, const char *value)
{
	if (value)
		timc_host_put_property(tree, name, value, strlen(value) + 1);
}

/* Children have an address of one cell, and a size of @size_cells. */
static inline void put_cell_counts(void *tree, uint32_t size_cells)
{
	put_u32(tree, "#address-cells", 1);
	put_u32(tree, "#size-cells", size_cells);
}

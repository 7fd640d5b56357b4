/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* In-Memory Collection, as the rest of Telemark sees it. hw/imc.c connects this to hw/imc/. */
#pragma once

#include "lib/partition.h"
#include "lib/tree.h"

#define IMC_PHANDLES	    1024 /* imc_publish_counters() uses at most this many */
#define IMC_NODE_COMPATIBLE "ibm,imc-counters" /* Linux makes a PMU of any node with this */

struct timc_catalog;

/* Returns the bytes of state that imc_start() needs for this machine, or 0 if it has no IMC. */
size_t imc_state_size(void);

/* Sets IMC up and pauses the nest microcode. Call it once each chip has its HOMER. */
void imc_start(void *state);

/* Switches engines with IBM's values from now on. Only for boot. */
void imc_use_ibm_htm_values(void);

/*
 * Returns this machine's catalog, from @flash if that has a usable one. If @flash is NULL,
 * @no_flash says why. The catalog lies in the boot's working space.
 */
struct timc_catalog *imc_choose_catalog(const struct flash *flash, const struct reason *no_flash);

/* These write /imc-counters, /ibm,opal/imc, and IMC's properties of /ibm,opal/firmware/exports. */
void imc_publish_counters(struct timc_catalog *catalog, struct tree_writer *out,
			  uint32_t first_phandle);
void imc_publish_report(const struct timc_catalog *catalog, struct tree_writer *out);
void imc_publish_exports(struct tree_writer *out);

/* Stops every engine when the OS goes away. Returns OPAL_HARDWARE if one may still run. */
int64_t imc_stop_all(void);

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* What differs between processor generations, apart from IMC. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define PVR_FAMILY(pvr) ((pvr) >> 16)
#define PVR_POWER9	0x004e
#define PVR_POWER10	0x0080
#define PVR_POWER11	0x0082

/* The interrupt controller's registers and formats; see hw/xive.c. */
struct xive_layout {
	uint32_t window_bar, thread_area_bar; /* SCOM registers */
	uint64_t window; /* chip 0's; the next four are offsets in it */
	uint32_t thread_enable[2], table_select, notify_port;
	uint8_t route_table, queue_table, target_table; /* table types; 0 for no target table */
	uint32_t queue_flags; /* a valid queue's first word */
	uint8_t queue_size_shift, queue_size_word; /* where a queue's size goes */
	uint8_t target_chip_shift;
};

struct generation {
	const char *name;
	uint16_t family;
	uint32_t homer_bar; /* the register that tells the on-chip controller where HOMER is */
	uint8_t chip_shift; /* each chip's device addresses start at its id shifted by this */
	const struct xive_layout *xive;
	bool has_core_scom_erratum; /* see hw/xscom.c */
	bool has_deep_stop; /* Linux uses such states on it; see hw/deep-stop.c */
};

/* Looks up a processor version (PVR). Returns NULL for a processor that we do not know. */
const struct generation *generation_find(uint32_t pvr);

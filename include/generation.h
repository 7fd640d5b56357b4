/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* What differs between processor generations, apart from IMC. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define PVR_FAMILY(pvr) ((pvr) >> 16)
#define PVR_POWER9	0x004e
#define PVR_POWER10	0x0080
#define PVR_POWER11	0x0082

struct generation {
	const char *name;
	uint16_t family;
	uint32_t homer_bar; /* the register that tells the on-chip controller where HOMER is */
	bool has_core_scom_erratum; /* see hw/xscom.c */
	bool has_deep_stop; /* Linux uses such states on it; see hw/deep-stop.c */
};

/* Looks up a processor version (PVR). Returns NULL for a processor that we do not know. */
const struct generation *generation_find(uint32_t pvr);

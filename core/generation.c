// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The processor generations that we run on. */
#include "generation.h"

#include <stddef.h>

#include "lib/compiler.h"

static const struct generation generations[] = {
	{
		.name = "POWER9",
		.family = PVR_POWER9,
		.homer_bar = 0x05012b00,
		.has_core_scom_erratum = true,
		.has_deep_stop = true,
	},
	{
		.name = "POWER10",
		.family = PVR_POWER10,
		.homer_bar = 0x01010cda,
	},
	{
		.name = "Power11",
		.family = PVR_POWER11,
		.homer_bar = 0x01010cda,
	},
};

const struct generation *generation_find(uint32_t pvr)
{
	for (size_t i = 0; i < ARRAY_SIZE(generations); i++)
		if (generations[i].family == PVR_FAMILY(pvr))
			return &generations[i];
	return NULL;
}

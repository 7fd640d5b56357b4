// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The processor generations that we run on. */
#include "generation.h"

#include <stddef.h>

#include "lib/compiler.h"

static const struct xive_layout xive1 = {
	.window_bar = 0x05013010,
	.thread_area_bar = 0x05013012,
	.window = 0x0006030203100000,
	.thread_enable = { 0x448, 0x468 },
	.table_select = 0x808,
	.notify_port = 0x10000,
	.route_table = 0,
	.queue_table = 2,
	.target_table = 3,
	.queue_flags = 0xe0000000,
	.queue_size_word = 0,
	.queue_size_shift = 16,
	.target_chip_shift = 19,
};

static const struct xive_layout xive2 = {
	.window_bar = 0x02010808,
	.thread_area_bar = 0x02010809,
	.window = 0x0006030200000000,
	.thread_enable = { 0x30010, 0x30030 },
	.table_select = 0x10000,
	.notify_port = 0x40000,
	.route_table = 1,
	.queue_table = 2,
	.queue_flags = 0x86000000,
	.queue_size_word = 3,
	.queue_size_shift = 0,
	.target_chip_shift = 24,
};

static const struct generation generations[] = {
	{
		.name = "POWER9",
		.family = PVR_POWER9,
		.homer_bar = 0x05012b00,
		.chip_shift = 42,
		.xive = &xive1,
		.has_core_scom_erratum = true,
		.has_deep_stop = true,
	},
	{
		.name = "POWER10",
		.family = PVR_POWER10,
		.homer_bar = 0x01010cda,
		.chip_shift = 44,
		.xive = &xive2,
	},
	{
		.name = "Power11",
		.family = PVR_POWER11,
		.homer_bar = 0x01010cda,
		.chip_shift = 44,
		.xive = &xive2,
	},
};

const struct generation *generation_find(uint32_t pvr)
{
	for (size_t i = 0; i < ARRAY_SIZE(generations); i++)
		if (generations[i].family == PVR_FAMILY(pvr))
			return &generations[i];
	return NULL;
}

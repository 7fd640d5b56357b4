/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The machine's own flash, which the BMC maps onto the LPC bus. */
#pragma once

#include "lib/partition.h"

MUST_CHECK bool hiomap_open(struct flash *flash, struct reason *why);
void hiomap_close(void);

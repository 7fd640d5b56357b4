/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Fills the memory map from the loader's device tree. */
#pragma once

#include "lib/reason.h"

/* Learns the RAM from a tree that passed tree_check(). */
MUST_CHECK bool memory_read(const void *tree, struct reason *why);

/* Learns what the same tree reserves. Call it after memory_read(). */
MUST_CHECK bool memory_read_reservations(const void *tree, struct reason *why);

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Deep stop states, in which a core loses power. doc/imc-calls.md describes them. */
#pragma once

#include "topology.h"

/* It changes only during boot. */
extern bool deep_stop_is_offered;

/* Offers the states if the machine can have them, and logs why if not. Each chip needs its HOMER. */
void deep_stop_offer(void);

/*
 * Has the register restored to @value after each deep stop, in place of any earlier value. Calls
 * for different registers may overlap. Returns NULL, or why it failed.
 */
const char *deep_stop_keep(const struct chip *chip, uint32_t reg, uint64_t value);

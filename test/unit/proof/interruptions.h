/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Calls that are interrupted by other calls. */
#pragma once

#include "imc-spec.h"

extern unsigned long interruptions_tried;

/*
 * From @state, interrupts each call on core 0 at each of its writes, in every way. Returns NULL,
 * or the rule that was broken and how.
 */
const char *interruptions_try_all(const struct core_view *state, unsigned int halves);

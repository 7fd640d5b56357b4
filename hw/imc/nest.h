/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The nest microcode of each chip. */
#pragma once

#include "machine.h"

/* The microcode's status at boot as a word, such as "paused" or "no-homer". */
const char *timc_nest_condition(const struct nest_chip *chip);

/* These return TIMC results. */
int64_t timc_nest_resume(const struct nest_chip *chip);
int64_t timc_nest_pause(const struct nest_chip *chip);

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The firmware around the IMC component in a test: stub-host.c, or telemark-host.c. */
#pragma once

#include "hw/imc/telemark-imc.h"

/* Starts IMC afresh on the machine last built. Returns false if IMC does not take the machine. */
bool host_start_imc(void);

/* Where the component says that its exported state is. */
const void *host_imc_state(size_t *size);

/* Telemark's host calls this first. fake-topology.c then tells the firmware about the machine. */
void host_learn_machine(void) __attribute__((weak));

/* The stub host asks this to keep each register across deep stop states. NULL always succeeds. */
extern const char *(*stub_keep)(uint32_t chip, uint32_t reg, uint64_t value);

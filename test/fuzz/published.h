/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Judges a tree for the OS by what Linux needs, apart from the firmware's rules. */
#pragma once

#include "hw/imc/catalog/catalog.h"

/* Fails the run unless the units under /imc-counters are safe. Counts them. */
unsigned int require_safe_units(const void *tree);

/* Fails the run if two children of @parent have the same name. */
void require_distinct_children(const void *tree, int parent);

/* Publishes and explains a pruned catalog, and judges the result. */
void require_safe_graft(struct timc_catalog *catalog);

/* A small catalog with every kind of unit and property. */
const void *sample_catalog(void);

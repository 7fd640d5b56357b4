/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Sparse RAM behind real_pointer(). An address outside it is a checkstop. */
#pragma once

#include "processor.h"

void fake_ram_reset(void);

/* It starts as zeros, and costs the host only the pages that are touched. */
void fake_ram_add(uint64_t start, uint64_t size);

/* Keeps a range from the OS. */
void fake_ram_reserve(uint64_t start, uint64_t size);

/* Is the whole range in one range of RAM, with none of it reserved? */
bool fake_ram_is_the_oss(uint64_t start, uint64_t size);

/* How often real_pointer() was called since the reset. */
unsigned long fake_ram_pointers_taken(void);

/* Big-endian words, as the OS or a device reaches them. Not counted. */
uint64_t fake_ram_load(uint64_t address);
void fake_ram_store(uint64_t address, uint64_t value);

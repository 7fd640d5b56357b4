/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Finds the entry point of a payload, which runs where it was loaded. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "reason.h"

/*
 * Checks an ELF64 file of either byte order that is at most @size bytes long,
 * and gives the offset in it of its first instruction.
 */
MUST_CHECK bool elf_find_entry(const void *file, size_t size, uint64_t *offset, struct reason *why);

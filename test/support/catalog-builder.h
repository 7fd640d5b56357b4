/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Generates catalog blobs. It needs libfdt/write.c, and no test framework. */
#pragma once

#include "lib/tree.h"

#define BUILT_CATALOG_VERSION 0x2a

/* Add lists and units next, then call tree_finish(). */
void catalog_begin(struct tree_writer *out, void *buffer, size_t size);

/* Event n is named "En" and lies at offset 8n. */
void catalog_add_list(struct tree_writer *out, const char *node, uint32_t phandle,
		      unsigned int events);

/*
 * A sound unit with the prefix "PM_". Its reg is the address in @node, and it
 * is a nest unit unless it is named core, thread or trace.
 */
void catalog_add_unit(struct tree_writer *out, const char *node, uint32_t list_phandle);

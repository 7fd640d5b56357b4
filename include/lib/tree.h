/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Our glue to libfdt. It checks, reads and writes flattened device trees. */
#pragma once

#include <libfdt.h>

#include "reason.h"

#define TREE_DEPTH_LIMIT 16
#define TREE_NAME_LIMIT	 127

/*
 * Checks that @tree is a valid version 17 tree within @size bytes. It must be 8-byte aligned. This
 * takes linear time on any input. The functions that read a tree check nothing again: they need a
 * valid tree, and a @node that is the offset of one of its nodes.
 */
MUST_CHECK bool tree_check(const void *tree, size_t size, struct reason *why);

/* Reads a property of exactly one 32-bit cell. Returns false if there is no such property. */
MUST_CHECK bool tree_get_u32(const void *tree, int node, const char *name, uint32_t *value);
/* Returns whether a list of strings holds @text. The list may be NULL. */
bool tree_list_contains(const char *list, int size, const char *text);
bool tree_is_compatible(const void *tree, int node, const char *compatible);
bool tree_has_device_type(const void *tree, int node, const char *type);
/* Compares a node's name as a lookup by path does: "memory" also matches "memory@0". */
bool tree_is_named(const void *tree, int node, const char *name);

/*
 * A cursor reads a node and its descendants once, from front to back. It relies on tree_check(), and so is many
 * times faster than libfdt's iterators, which check every tag again at every step.
 */
struct tree_cursor {
	const char *next; /* the next tag */
	const char *names;
	int depth; /* of the current node, below the first node */
};

struct tree_property {
	const char *name;
	const char *value;
	int size;
};

/* Returns a cursor whose current node is @node. */
struct tree_cursor tree_cursor_at(const void *tree, int node);
/* Moves to the first node's next descendant and returns its name, or NULL if none is left. */
const char *tree_next_node(struct tree_cursor *cursor);
/* Reads the current node's next property. Returns false if it has no more. */
bool tree_next_property(struct tree_cursor *cursor, struct tree_property *property);

/* How many 32-bit cells an address and a size take in a node's children. */
struct tree_cells {
	int address;
	int size;
};

/* Reads #address-cells and #size-cells. An invalid count comes back as 0. */
struct tree_cells tree_get_cell_counts(const void *tree, int node);

/* Reads a property's value as a series of numbers. */
struct tree_numbers {
	const char *next;
	int left; /* in bytes */
};

/* A property that is absent holds no numbers. */
struct tree_numbers tree_get_numbers(const void *tree, int node, const char *name);
/* Takes the next number. Returns false if too few cells are left, or it exceeds 64 bits. */
MUST_CHECK bool tree_take_number(struct tree_numbers *numbers, int cells, uint64_t *value);

/*
 * Trees are written from front to back, because editing one in place takes quadratic time. The
 * writer remembers the first error, and tree_finish() reports it.
 */
struct tree_writer {
	void *tree;
	int error;
};

void tree_start(struct tree_writer *out, void *buffer, size_t size);
void tree_reserve(struct tree_writer *out, uint64_t start, uint64_t size);
void tree_begin_root(struct tree_writer *out);
PRINTF_LIKE(2)
void tree_begin_nodef(struct tree_writer *out, const char *format, ...);
void tree_begin_node(struct tree_writer *out, const char *name);
void tree_end_node(struct tree_writer *out);
/* Ends the root node and completes the tree. */
MUST_CHECK bool tree_finish(struct tree_writer *out, struct reason *why);

void tree_put(struct tree_writer *out, const char *name, const void *value, size_t size);
void tree_put_u32(struct tree_writer *out, const char *name, uint32_t value);
void tree_put_u64(struct tree_writer *out, const char *name, uint64_t value);
/* Puts a 64-bit address and a 64-bit size. */
void tree_put_range(struct tree_writer *out, const char *name, uint64_t start, uint64_t size);
/* Returns room for a value that the caller fills in, or NULL after an error. */
void *tree_put_blank(struct tree_writer *out, const char *name, size_t size);
/* Puts nothing if @value is NULL. */
void tree_put_string(struct tree_writer *out, const char *name, const char *value);
void tree_put_cell_counts(struct tree_writer *out, uint32_t address_cells, uint32_t size_cells);

/* Copies a node's properties, except those in @except, which is a list that ends with NULL. */
void tree_copy_properties(struct tree_writer *out, const void *tree, int node,
			  const char *const *except);

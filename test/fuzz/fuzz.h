/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* What every fuzz target provides, and what it may use. */
#pragma once

#include <stdlib.h>
#include <string.h>

#include "checkstop.h"
#include "lib/bits.h"
#include "lib/byte-order.h"
#include "lib/partition.h"

/* The bytes of an input that are not used yet. */
struct input {
	const uint8_t *bytes;
	size_t size;
};

/* A target defines these two. The second calls save_seed(). */
void fuzz_one(struct input *input);
void make_seeds(void);

#define REQUIRE(claim) ((claim) ? (void)0 : checkstop("%s:%d: %s", __FILE__, __LINE__, #claim))

/* A big-endian number. An input that has run out gives zeros. */
uint64_t take(struct input *input, size_t width);
uint32_t take_pvr(struct input *input);

#define PICK(input, array) ((array)[take(input, 1) % ARRAY_SIZE(array)])

/* On the heap with no slack, so that ASan sees a read past the end. */
void *exact_copy(const void *bytes, size_t size);

/* A flash that fails the run if it is asked for bytes that it lacks. */
struct flash flash_of(const void *bytes, size_t size);

/* Fails the run unless @why holds a line of plain text. */
void require_reason(const struct reason *why);

/* Saves the two parts as one input. */
void save_seed(const void *head, size_t head_size, const void *body, size_t body_size);

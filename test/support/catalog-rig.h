/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Takes a catalog to the OS's tree, and reads that tree as Linux would. */
#pragma once

#include "catalog-builder.h"
#include "hw/imc/catalog/catalog.h"
#include "imc-rig.h"
#include "lib/byte-order.h"

#define CHIP_0_HOMER  (FAKE_RAM_SIZE - FAKE_HOMER_SIZE)
#define CHIP_8_HOMER  (CHIP * FAKE_RAM_STRIDE + CHIP_0_HOMER)
#define FIRST_PHANDLE 0x500

#define SAMPLE_UNITS "mcs01 nx core thread trace"

/* The catalog that goes in, and the tree that comes out. */
extern uint64_t blob[3 * MIB / 8], tree[8 * MIB / 8];

/* Ends a catalog begun in blob, and leaves room to edit it. */
void finish_blob(struct tree_writer *out);
/* SAMPLE_UNITS, where nx alone uses /nx-events. Lists have two events. */
void build_sample(void);
/* Compiles IBM's catalog into blob. Skips the test without $IMC_CATALOGS. */
void build_ibm_catalog(uint32_t pvr);

int blob_node(const char *path);
void set_bytes(const char *path, const char *name, const void *value, int size);
void set_cell(const char *path, const char *name, uint32_t value);
void set_text(const char *path, const char *name, const char *value);

/* Chips 0 and 8; @live has a bit for each with microcode. IMC is not up yet. */
void build_machine(uint32_t pvr, unsigned int live, uint64_t vector);
/* Writes the exports into the root of tree, then /imc and /imc-counters. */
void write_tree(struct timc_catalog *catalog);
/* Starts IMC on the machine last built, and takes blob through to tree. */
void publish(void);
void publish_on(uint32_t pvr, unsigned int live, uint64_t vector);

const char *property(int node, const char *name, int *size);
const char *text_at(const char *path, const char *name);
uint32_t cell(int node, const char *name);
void assert_words(int node, const char *name, int width, const uint64_t *words, int count);

/* Negative unless it is published. */
int unit(const char *name);
int events_of(int unit_node);
/* Where Linux will look for the event, or 0 if it is not there. */
uint32_t offset_of(const char *unit_name, const char *event_name);
unsigned int count_units(void);
/* Names up to the '@', in order, with a space between. */
void assert_units(const char *expected);
/* The report lists the unit @node with this cause, and @words in its reason. */
void assert_dropped(const char *node, const char *cause, const char *words);

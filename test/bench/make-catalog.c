// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * make-catalog EVENTS NEST_UNITS PHRASES: write a catalog to standard output.
 * The events are shared evenly among a core unit and the nest units, and each
 * has a description of so many phrases.
 */
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

#include "catalog-builder.h"

#define COUNTER_SIZE 8

/* A small vocabulary in random order packs about as well as real text. */
static char *description(GRand *random, unsigned int phrases)
{
	static const char *const vocabulary[] = {
		"cycles in which the core",
		"requests sent to the memory",
		"while a thread is running",
		"counted on the second port",
	};
	GString *text = g_string_new("Total");

	while (phrases--)
		g_string_append_printf(text, " %s",
				       vocabulary[g_rand_int(random) % G_N_ELEMENTS(vocabulary)]);
	return g_string_free(text, FALSE);
}

static void add_list(struct tree_writer *out, uint32_t phandle, unsigned int events,
		     unsigned int phrases)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(phandle);

	tree_begin_nodef(out, "events-%u", phandle);
	tree_put_u32(out, "phandle", phandle);
	for (uint64_t i = 0; i < events; i++) {
		g_autofree char *text = description(random, phrases);
		g_autofree char *name = g_strdup_printf("EVENT_%08X", g_rand_int(random));

		tree_begin_nodef(out, "event@%lx", i * COUNTER_SIZE);
		tree_put_string(out, "event-name", name);
		tree_put_u64(out, "reg", i * COUNTER_SIZE << 32 | COUNTER_SIZE);
		tree_put_string(out, "desc", text);
		tree_end_node(out);
	}
	tree_end_node(out);
}

static bool read_number(const char *text, guint64 *number)
{
	return g_ascii_string_to_unsigned(text, 10, 0, 100000, number, NULL);
}

int main(int argc, char **argv)
{
	static uint64_t blob[1 << 18];
	guint64 events, nest_units, phrases, offset = 0;
	struct tree_writer out;
	struct reason why;

	if (argc != 4 || !read_number(argv[1], &events) || !read_number(argv[2], &nest_units) ||
	    !read_number(argv[3], &phrases)) {
		fputs("usage: make-catalog EVENTS NEST_UNITS PHRASES\n", stderr);
		return 2;
	}

	catalog_begin(&out, blob, sizeof(blob));
	for (unsigned int unit = 0; unit <= nest_units; unit++) {
		unsigned int share = events / (nest_units + 1 - unit);
		g_autofree char *node =
			unit ? g_strdup_printf("unit%u@%lx", unit, offset) : g_strdup("core@18");

		add_list(&out, unit + 1, share, phrases);
		catalog_add_unit(&out, node, unit + 1);
		events -= share;
		offset += (guint64)share * COUNTER_SIZE;
	}
	if (!tree_finish(&out, &why)) {
		fprintf(stderr, "make-catalog: %s\n", why.text);
		return 1;
	}
	return fwrite(blob, fdt_totalsize(blob), 1, stdout) != 1 || fflush(stdout);
}

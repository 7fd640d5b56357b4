// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Visits every state that two cores can reach, breadth first. In each it makes
 * every class of call, failing at every SCOM, and has the specification judge.
 */
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "call-classes.h"
#include "fake-machine.h"
#include "interruptions.h"
#include "lib/compiler.h"
#include "small-machine.h"

/* A state, and the last move of a shortest way to it. */
struct node {
	struct core_view cores[CORES];
	const struct node *parent;
	const struct call *call;
	struct failure failure;
};

static const struct {
	const char *name;
	uint32_t pvr;
} machines[] = {
	{ "power9", FAKE_POWER9 },
	{ "power9-fused", FAKE_POWER9_FUSED },
	{ "power10", FAKE_POWER10 },
	{ "power10-fused", FAKE_POWER10_FUSED },
};

static const char *machine_name;
static GHashTable *seen;
static GQueue waiting = G_QUEUE_INIT;
static unsigned long transitions;
static struct step step;

static guint hash_state(gconstpointer cores)
{
	const uint64_t *word = cores;
	uint64_t hash = 0;

	for (size_t at = 0; at < sizeof(step.after); at += sizeof(*word))
		hash = (hash << 23 | hash >> 41) + *word++;
	return (hash ^ hash >> 32) * 0x9e3779b97f4a7c15 >> 32;
}

static gboolean same_state(gconstpointer one, gconstpointer other)
{
	return !memcmp(one, other, sizeof(step.after));
}

static void discover(struct node move, const struct core_view *cores)
{
	struct node *node;

	memcpy(move.cores, cores, sizeof(move.cores));
	node = g_memdup2(&move, sizeof(move));
	g_hash_table_add(seen, node->cores);
	g_queue_push_tail(&waiting, node);
}

static void print_way_to(const struct node *node)
{
	static const char *const verbs[] = { "INIT", "START", "STOP" };
	static const char *const fates[] = { "works", "fails", "fails but lands" };
	const struct call *call = node->call;

	if (!node->parent)
		return;
	print_way_to(node->parent);
	if (call->verb == STOP_ALL)
		printf("#   timc_stop_all()");
	else
		printf("#   %s type %lu, page 0x%lx, PIR 0x%lx, nest status %lu", verbs[call->verb],
		       call->type, call->page, call->pir, call->nest_status);
	if (node->failure.first != WORKS)
		printf("; SCOM %u %s, and each later one %s", node->failure.after + 1,
		       fates[node->failure.first], fates[node->failure.rest]);
	putchar('\n');
}

static void fail(const struct node *node, const char *rule)
{
	printf("not ok 1 - %s: %s\n# A shortest sequence from boot:\n", machine_name, rule);
	print_way_to(node);
	printf("# The last call answered %ld.\n", step.result);
	exit(EXIT_FAILURE);
}

static void replay(const struct node *node)
{
	if (!node->parent) {
		small_machine_boot(&step);
		return;
	}
	replay(node->parent);
	small_machine_call(&step, node->call, node->failure);
	memcpy(step.before, step.after, sizeof(step.before));
}

/* False if the call ended before it came to the failure. */
static bool try_move(const struct node *from, const struct call *call, struct failure failure)
{
	bool failed = small_machine_call(&step, call, failure);
	const char *broken = spec_judge(&step);

	if (broken ||
	    (!same_state(step.before, step.after) && !g_hash_table_contains(seen, step.after))) {
		struct node move = { .parent = from, .call = call, .failure = failure };

		if (broken)
			fail(&move, broken);
		discover(move, step.after);
	}
	small_machine_undo(&step);
	transitions++;
	return failed;
}

static void try_call(const struct node *from, const struct call *call)
{
	size_t writes;

	try_move(from, call, (struct failure){ 0 });
	writes = step.write_count;
	for (unsigned int after = 0; after < writes; after++)
		for (int first = FAILS; first <= FAILS_BUT_LANDS; first++)
			for (int rest = WORKS; rest <= FAILS_BUT_LANDS; rest++)
				if (!try_move(from, call, (struct failure){ after, first, rest }))
					fail(from, "each SCOM can be failed");
}

/* Cores are independent, as the specification checks, so one state of the second is enough. */
static void try_interruptions(const struct node *from)
{
	static const struct core_view untouched;
	const char *broken;

	if (memcmp(&from->cores[1], &untouched, sizeof(untouched)) != 0)
		return;
	broken = interruptions_try_all(from->cores, step.halves);
	if (broken)
		fail(from, broken);
}

static void explore(uint32_t pvr)
{
	const struct call *calls;
	const struct node *node;
	size_t call_count;

	small_machine_build(pvr);
	calls = call_classes(&call_count);
	seen = g_hash_table_new(hash_state, same_state);
	small_machine_boot(&step);
	discover((struct node){ 0 }, step.before);

	while ((node = g_queue_pop_head(&waiting))) {
		/* So no state is one that only rewinding could produce. */
		replay(node);
		if (!same_state(step.before, node->cores))
			fail(node, "the same calls lead to the same state");
		for (size_t i = 0; i < call_count; i++)
			try_call(node, &calls[i]);
		try_interruptions(node);
	}
	printf("ok 1 - %s meets the specification: %u states, %zu classes of call, %lu transitions, %lu interrupted calls\n",
	       machine_name, g_hash_table_size(seen), call_count, transitions, interruptions_tried);
}

int main(int argc, char **argv)
{
	for (size_t i = 0; argc == 2 && i < ARRAY_SIZE(machines); i++) {
		machine_name = machines[i].name;
		if (!strcmp(argv[1], machine_name)) {
			puts("1..1");
			explore(machines[i].pvr);
			return EXIT_SUCCESS;
		}
	}
	fprintf(stderr, "usage: %s power9|power10[-fused]\n", argv[0]);
	return 2;
}

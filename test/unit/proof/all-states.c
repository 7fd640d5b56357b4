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
	bool ibm_htm;
} machines[] = {
	{ "power9", FAKE_POWER9, false },      { "power9-fused", FAKE_POWER9_FUSED, false },
	{ "power10", FAKE_POWER10, false },    { "power10-fused", FAKE_POWER10_FUSED, false },
	{ "power10-ibm", FAKE_POWER10, true },
};

static const char *machine_name;
static GHashTable *seen;
static GQueue waiting = G_QUEUE_INIT, of_one_core = G_QUEUE_INIT;
static bool quads_go_offline;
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
	static const char *const fates[] = { "works", "fails", "fails but lands",
					     "finds it offline" };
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

static bool is_second_core_untouched(const struct core_view *cores)
{
	static const struct core_view untouched;

	return !memcmp(&cores[1], &untouched, sizeof(untouched));
}

static bool is_worth_a_visit(const struct core_view *cores)
{
	return !same_state(step.before, cores) && !g_hash_table_contains(seen, cores) &&
	       (!quads_go_offline || is_second_core_untouched(cores));
}

/* False if the call ended before it came to the failure. */
static bool try_move(const struct node *from, const struct call *call, struct failure failure)
{
	bool failed = small_machine_call(&step, call, failure);
	const char *broken = spec_judge(&step);

	if (broken || is_worth_a_visit(step.after)) {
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
	int last_fate = quads_go_offline ? FINDS_IT_OFFLINE : FAILS_BUT_LANDS;
	size_t accesses;

	try_move(from, call, (struct failure){ 0 });
	accesses = step.access_count;
	for (unsigned int after = 0; after < accesses; after++)
		for (int first = FAILS; first <= last_fate; first++)
			for (int rest = WORKS; rest <= last_fate; rest++)
				if (!try_move(from, call, (struct failure){ after, first, rest }))
					fail(from, "each SCOM can be failed");
}

static void try_interruptions(const struct node *from)
{
	const char *broken = interruptions_try_all(from->cores, step.halves);

	if (broken)
		fail(from, broken);
}

static void visit_all(const struct call *calls, size_t call_count)
{
	const struct node *node;

	while ((node = g_queue_pop_head(&waiting))) {
		/* So no state is one that only rewinding could produce. */
		replay(node);
		if (!same_state(step.before, node->cores))
			fail(node, "the same calls lead to the same state");
		for (size_t i = 0; i < call_count; i++)
			try_call(node, &calls[i]);
		if (quads_go_offline)
			try_interruptions(node);
		else if (is_second_core_untouched(node->cores))
			g_queue_push_tail(&of_one_core, (gpointer)node);
	}
}

static void explore(uint32_t pvr, bool ibm_htm)
{
	const struct call *calls;
	size_t call_count;

	small_machine_build(pvr, ibm_htm);
	calls = call_classes(&call_count);
	seen = g_hash_table_new(hash_state, same_state);
	small_machine_boot(&step);
	discover((struct node){ 0 }, step.before);
	visit_all(calls, call_count);

	/* That has shown the cores to be independent, so one state of the second is now enough. */
	quads_go_offline = true;
	waiting = of_one_core;
	visit_all(calls, call_count);
	printf("ok 1 - %s meets the specification: %u states, %zu classes of call, %lu transitions, %lu interrupted calls\n",
	       machine_name, g_hash_table_size(seen), call_count, transitions, interruptions_tried);
}

int main(int argc, char **argv)
{
	for (size_t i = 0; argc == 2 && i < ARRAY_SIZE(machines); i++) {
		machine_name = machines[i].name;
		if (!strcmp(argv[1], machine_name)) {
			puts("1..1");
			explore(machines[i].pvr, machines[i].ibm_htm);
			return EXIT_SUCCESS;
		}
	}
	fprintf(stderr, "usage: %s power9[-fused]|power10[-fused|-ibm]\n", argv[0]);
	return 2;
}

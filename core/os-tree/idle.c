// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Writes /ibm,opal/power-mgt, which lists the idle states that the OS may use. */
#include "os-tree.h"

#include "deep-stop.h"
#include "lib/byte-order.h"

/*
 * A state's value for the PSSCR (processor stop status and control register). Its ESL (enable state
 * loss) and EC (exit criterion) bits let offline CPUs sleep too.
 */
#define PSSCR(level, deepest) (0x300300 | (deepest) << 4 | (level))
#define PSSCR_MASK	      0x3003ff

#define STOPS_TIMERS  0x00000003 /* the decrementer and the timebase */
#define LOSES_CONTEXT 0x00007000
#define IS_FAST	      0x00100000
#define IS_DEEP	      0x00200000

/* The first keeps the timebase and the core's SCOM registers. The others are the deep ones. */
static const struct idle_state {
	char name[8];
	uint32_t flags, latency_ns, residency_ns, psscr;
} states[] = {
	{ "stop0", IS_FAST, 1000, 10000, PSSCR(0, 3) },
	{ "stop4", IS_DEEP | LOSES_CONTEXT, 100000, 10000000, PSSCR(4, 7) },
	{ "stop5", IS_DEEP | LOSES_CONTEXT, 200000, 20000000, PSSCR(5, 7) },
	{ "stop11", IS_DEEP | LOSES_CONTEXT | STOPS_TIMERS, 10000000, 100000000, PSSCR(11, 11) },
};

#define STATES ARRAY_SIZE(states)

void os_tree_write_idle_states(struct tree_writer *out)
{
	size_t count = deep_stop_is_offered ? STATES : 1, names_size = 0;
	be32 flags[STATES], latencies[STATES], residencies[STATES];
	be64 psscrs[STATES], masks[STATES];
	char names[STATES * sizeof(states->name)];

	for (size_t i = 0; i < count; i++) {
		size_t size = strlen(states[i].name) + 1;

		memcpy(names + names_size, states[i].name, size);
		names_size += size;
		flags[i] = to_be32(states[i].flags);
		latencies[i] = to_be32(states[i].latency_ns);
		residencies[i] = to_be32(states[i].residency_ns);
		psscrs[i] = to_be64(states[i].psscr);
		masks[i] = to_be64(PSSCR_MASK);
	}

	tree_begin_node(out, "power-mgt");
	tree_put(out, "ibm,cpu-idle-state-names", names, names_size);
	tree_put(out, "ibm,cpu-idle-state-flags", flags, count * sizeof(be32));
	tree_put(out, "ibm,cpu-idle-state-latencies-ns", latencies, count * sizeof(be32));
	tree_put(out, "ibm,cpu-idle-state-residency-ns", residencies, count * sizeof(be32));
	tree_put(out, "ibm,cpu-idle-state-psscr", psscrs, count * sizeof(be64));
	tree_put(out, "ibm,cpu-idle-state-psscr-mask", masks, count * sizeof(be64));
	tree_end_node(out);
}

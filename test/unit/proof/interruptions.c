// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * A call is held up just before or just after one of its SCOM writes, while other calls are made.
 * Those come from the same thread, as after a machine check, or from another one.
 *
 * The machine is judged twice. The first time is before the call carries on, which is all that
 * happens if its thread is dead. The second is at its end, as with a thread that was only slow.
 */
#include "interruptions.h"

#include <stdio.h>
#include <string.h>

#include "deadline.h"
#include "fake-engine.h"
#include "fake-processor.h"
#include "imc-abi.h"
#include "lib/compiler.h"
#include "small-machine.h"

#define PAGE	   0x10000000ul
#define THIRD_PAGE 0x10004000ul

/* Each letter is a call: see call_for(). */
static const char held_up_calls[] = "itsrpa";
static const char *const intruders[] = { "p", "a", "s", "j", "t", "pjs", "ajs", "pa", "ap" };

unsigned long interruptions_tried;

static struct trial {
	char held_up;
	const char *intruder;
	bool from_another_thread, after_the_write;
	unsigned int write;
} trial;

static unsigned int writes_seen;
static bool intruding, intruded;
static const char *broken;

static struct call call_for(char letter)
{
	static const struct call calls[] = {
		['i'] = { .verb = INIT, .type = CORE, .page = PAGE },
		['j'] = { .verb = INIT, .type = CORE, .page = THIRD_PAGE },
		['t'] = { .verb = INIT, .type = TRACE },
		['s'] = { .verb = START, .type = CORE },
		['r'] = { .verb = START, .type = TRACE },
		['p'] = { .verb = STOP, .type = CORE },
		['a'] = { .verb = STOP_ALL },
	};
	struct call call = calls[(int)letter];

	call.pir = small_machine_pir(0, false);
	return call;
}

static bool stops(const struct call *call)
{
	return call->verb == STOP || call->verb == STOP_ALL;
}

static void require(bool condition, const char *rule)
{
	if (!condition && !broken)
		broken = rule;
}

static void intrude_with(const struct call *call)
{
	struct core_view before[CORES], after[CORES];
	int64_t result;

	small_machine_read(before);
	result = small_machine_perform(call);
	small_machine_read(after);

	if (!stops(call)) {
		require(result == HARDWARE && !memcmp(before, after, sizeof(before)),
			"INIT and START change nothing while another call is held up");
		return;
	}
	require(result == SUCCESS && after->half[0][HTM_MODE] != ENGINE_RUNNING &&
			after->half[1][HTM_MODE] != ENGINE_RUNNING,
		"a call that stops does so, whoever holds the locks");
	require(after->mode != 0, "a core that a held-up call may start does not count as stopped");
	require(call->verb == STOP || (!after->page && !after->trace_ready),
		"stopping all forgets every INIT, whoever holds the locks");
}

static void count_and_intrude(void)
{
	uint32_t holder = processor_id();

	if (intruding || writes_seen++ != trial.write)
		return;
	intruding = intruded = true;
	fake_processor_become(holder + trial.from_another_thread);
	for (const char *letter = trial.intruder; *letter; letter++) {
		struct call call = call_for(*letter);

		intrude_with(&call);
	}
	fake_processor_become(holder);
	intruding = false;
}

/* The guard comes second, since the write lands only after the intruders' own. */
static void before_write(const struct scom_access *write)
{
	if (!trial.after_the_write)
		count_and_intrude();
	fake_engine_guard(write);
}

static void after_write(const struct scom_access *write)
{
	(void)write;
	if (trial.after_the_write)
		count_and_intrude();
}

/* What comes of the held-up call and then of the intruders that stop, made one after another. */
static int64_t run_in_turn(const struct core_view *state, struct core_view *end)
{
	struct call call = call_for(trial.held_up);
	int64_t result;

	small_machine_set(state);
	result = small_machine_perform(&call);
	for (const char *letter = trial.intruder; *letter; letter++) {
		call = call_for(*letter);
		if (stops(&call))
			small_machine_perform(&call);
	}
	small_machine_read(end);
	return result;
}

/* Returns false if the call ended before it came to that write. */
static bool run_trial(const struct core_view *state)
{
	struct call call = call_for(trial.held_up);
	struct core_view expected[CORES], end[CORES];
	int64_t result = run_in_turn(state, expected);

	small_machine_set(state);
	writes_seen = 0;
	intruded = false;
	fake_xscom_watch(before_write);
	fake_xscom_watch_after(after_write);
	require(small_machine_perform(&call) == result, "a held-up call gives its usual result");
	fake_xscom_watch(NULL);
	fake_xscom_watch_after(NULL);
	if (!intruded)
		return false;

	interruptions_tried++;
	small_machine_read(end);
	require(!memcmp(end, expected, sizeof(end)),
		"the end is as if the intruders had come later");
	return true;
}

static void try_each_write(const struct core_view *state, unsigned int halves)
{
	/* After core 0's writes, stopping all goes on to the other core and its lock. */
	unsigned int limit = trial.held_up == 'a' ? halves : UINT_MAX;

	for (trial.write = 0; trial.write < limit && run_trial(state) && !broken; trial.write++)
		;
}

const char *interruptions_try_all(const struct core_view *state, unsigned int halves)
{
	static char message[256];

	fake_timebase_set_step(SECS(20));
	for (const char *letter = held_up_calls; *letter && !broken; letter++) {
		for (size_t i = 0; i < 4 * ARRAY_SIZE(intruders) && !broken; i++) {
			trial = (struct trial){ *letter, intruders[i / 4], i & 1, i & 2, 0 };
			try_each_write(state, halves);
		}
	}
	fake_timebase_set_step(USECS(10));
	small_machine_set(state);
	if (!broken)
		return NULL;
	snprintf(message, sizeof(message),
		 "%s (calls \"%s\" from %s thread, %s write %u of call '%c')", broken,
		 trial.intruder, trial.from_another_thread ? "another" : "the same",
		 trial.after_the_write ? "after" : "before", trial.write + 1, trial.held_up);
	return message;
}

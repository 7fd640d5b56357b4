// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The microcode takes a step whenever the emulated clock has moved on. */
#include "fake-microcode.h"

#include "deadline.h"
#include "fake-machine.h"
#include "fake-processor.h"

static uint32_t chip;
static uint64_t next_step;
static bool must_clear;

static void step(uint64_t now)
{
	uint64_t command;

	if (now < next_step)
		return;
	if (!fake_nest_get(chip, FAKE_NEST_STATUS)) {
		fake_nest_set(chip, FAKE_NEST_VECTOR, UINT64_MAX);
		fake_nest_set(chip, FAKE_NEST_STATUS, 1);
	}
	if (must_clear)
		fake_nest_set(chip, FAKE_NEST_COMMAND, 0);

	/* Resume is 1 and pause is 2, and so are the statuses that they lead to. */
	command = fake_nest_get(chip, FAKE_NEST_COMMAND);
	if (command)
		fake_nest_set(chip, FAKE_NEST_STATUS, command);
	must_clear = command;
	next_step = now + (command ? USECS(100) : USECS(500));
}

void fake_microcode_run(uint32_t id, uint64_t start_at)
{
	chip = id;
	next_step = start_at;
	must_clear = false;
	fake_timebase_watch(step);
}

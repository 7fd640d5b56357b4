// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The microcode takes a step whenever the emulated clock has moved on. */
#include "fake-microcode.h"

#include "deadline.h"
#include "fake-machine.h"
#include "fake-processor.h"

/* The statuses that the first two lead to have the same numbers. */
enum {
	RESUME = 1,
	PAUSE,
	CLEAR
};

static struct microcode {
	uint32_t chip;
	uint64_t next_step;
	bool must_clear;
	bool is_paused;
	bool is_setting_up;
	bool is_half_set_up;
} microcode;

static void finish_set_up(void)
{
	microcode.is_setting_up = false;
	fake_nest_set(microcode.chip, FAKE_NEST_VECTOR, UINT64_MAX);
	if (!microcode.is_paused)
		fake_nest_set(microcode.chip, FAKE_NEST_STATUS, RESUME);
}

static void step(uint64_t now)
{
	uint64_t command;

	if (microcode.is_setting_up && fake_nest_get(microcode.chip, FAKE_NEST_COMMAND) == PAUSE)
		microcode.is_half_set_up = true;
	if (now < microcode.next_step)
		return;
	if (microcode.is_setting_up)
		finish_set_up();
	if (microcode.must_clear)
		fake_nest_set(microcode.chip, FAKE_NEST_COMMAND, 0);

	command = fake_nest_get(microcode.chip, FAKE_NEST_COMMAND);
	if (command == CLEAR) {
		fake_microcode_set_up_again();
		fake_nest_set(microcode.chip, FAKE_NEST_COMMAND, 0);
		microcode.is_paused = microcode.must_clear = false;
		return;
	}
	if (command) {
		fake_nest_set(microcode.chip, FAKE_NEST_STATUS, command);
		microcode.is_paused = command == PAUSE;
	}
	microcode.must_clear = command;
	microcode.next_step = now + (command ? USECS(100) : USECS(500));
}

void fake_microcode_run(uint32_t chip, uint64_t start_at)
{
	microcode =
		(struct microcode){ .chip = chip, .next_step = start_at, .is_setting_up = true };
	fake_timebase_watch(step);
}

void fake_microcode_set_up_again(void)
{
	fake_nest_set(microcode.chip, FAKE_NEST_STATUS, 0);
	microcode.is_setting_up = true;
	microcode.next_step = fake_timebase_peek() + MSECS(8);
}

bool fake_microcode_is_half_set_up(void)
{
	return microcode.is_half_set_up;
}

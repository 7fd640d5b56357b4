// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * The nest is all of a chip but its cores. Its counters are read by microcode in the chip's OCC
 * (on-chip controller), which posts them into HOMER. We leave commands in a control block there,
 * and the microcode looks at it every 500 us.
 */
#include "nest.h"

#include <inttypes.h>

#include "imc-nest-area.h"
#include "lib/compiler.h"
#include "logging.h"

#define COMMAND_TIMEOUT (5 * TIMC_TICKS_PER_MS)
#define SET_UP_TIMEOUT	(10 * TIMC_TICKS_PER_MS)
#define START_TIMEOUT	(TIMC_MICROCODE_WAIT_MS * TIMC_TICKS_PER_MS)
#define START_NAP	(2 * TIMC_TICKS_PER_MS)

/* The chip must have a HOMER. The block is volatile, because the microcode writes to it too. */
static volatile struct imc_nest_control_block *control_block(const struct nest_chip *chip)
{
	return timc_host_pointer(chip->homer + IMC_NEST_CONTROL_BLOCK);
}

static _Atomic uint64_t *command_word(const struct nest_chip *chip)
{
	return (FORCE _Atomic uint64_t *)&control_block(chip)->command;
}

static uint64_t status_of(const struct nest_chip *chip)
{
	return chip->homer ? from_be64(control_block(chip)->status) : IMC_NEST_NOT_STARTED;
}

static bool is_live(uint64_t status)
{
	return status == IMC_NEST_RUNNING || status == IMC_NEST_PAUSED;
}

/*
 * The microcode reads a command, acts on it, and only then clears the word. A command that is
 * written in between is lost. So we wait for a different command to be cleared before we write.
 */
static void send(const struct nest_chip *chip, enum imc_nest_command command)
{
	_Atomic uint64_t *word = command_word(chip);
	uint64_t wanted = (FORCE uint64_t)to_be64(command);
	uint64_t start = timc_host_timebase();
	bool late;

	do {
		uint64_t pending = IMC_NEST_NO_COMMAND;

		late = timc_host_timebase() - start > COMMAND_TIMEOUT;
		if (atomic_compare_exchange_strong(word, &pending, wanted) || pending == wanted)
			return;
		timc_host_relax();
	} while (!late);

	/* The microcode has stalled. If it carries on, it should find the newer command. */
	*word = wanted;
}

/* A command that is not ours comes from a debugging tool, and may begin a set-up. */
static bool may_be_setting_up(const struct nest_chip *chip)
{
	/* This is read first, since the microcode takes its status away before it clears it. */
	uint64_t command = from_be64((FORCE be64)atomic_load(command_word(chip)));

	return command > IMC_NEST_PAUSE || status_of(chip) == IMC_NEST_NOT_STARTED;
}

/*
 * A PAUSE in the middle of the microcode's set-up would make it skip some of its registers. A RESUME
 * could be lost, since a set-up for a new mode ends by going back to the pause in which it began.
 */
static void wait_for_set_up(const struct nest_chip *chip)
{
	uint64_t start = timc_host_timebase();

	while (may_be_setting_up(chip) && timc_host_timebase() - start <= SET_UP_TIMEOUT)
		timc_host_relax();
}

/* A microcode that sets itself up again while it is paused shows no status until it is resumed. */
SLOW_PATH int64_t timc_nest_resume(const struct nest_chip *chip)
{
	uint64_t status;

	if (chip->live)
		wait_for_set_up(chip);
	status = status_of(chip);
	if (!is_live(status) && !(chip->live && status == IMC_NEST_NOT_STARTED))
		return TIMC_HARDWARE;
	send(chip, IMC_NEST_RESUME);
	return TIMC_SUCCESS;
}

/* This never fails, or one dead microcode would cost Linux the nest of every chip. */
SLOW_PATH int64_t timc_nest_pause(const struct nest_chip *chip)
{
	if (chip->live)
		wait_for_set_up(chip);
	else if (status_of(chip) == IMC_NEST_NOT_STARTED)
		return TIMC_SUCCESS;
	send(chip, IMC_NEST_PAUSE);
	return TIMC_SUCCESS;
}

const char *timc_nest_condition(const struct nest_chip *chip)
{
	static const char *const names[] = {
		[IMC_NEST_NOT_STARTED] = "not-started", [IMC_NEST_RUNNING] = "running",
		[IMC_NEST_PAUSED] = "paused",		[IMC_NEST_BAD_SPEED] = "bad-speed",
		[IMC_NEST_BAD_MODE] = "bad-mode",
	};

	if (!chip->homer)
		return "no-homer";
	return chip->status < ARRAY_SIZE(names) ? names[chip->status] : "unknown";
}

/* The microcode starts by itself, and may be later than we are. All chips share one deadline. */
static uint64_t wait_for_status(const struct nest_chip *chip, uint64_t start)
{
	for (;;) {
		bool late = timc_host_timebase() - start > START_TIMEOUT;
		uint64_t status = status_of(chip);

		if (status != IMC_NEST_NOT_STARTED || late)
			return status;
		timc_host_sleep(START_NAP);
	}
}

void timc_probe_nest(void)
{
	uint64_t start = timc_host_timebase();

	for_each_nest_chip(chip) {
		if (chip->homer) {
			chip->status = wait_for_status(chip, start);
			/* The microcode writes the vector before the status. */
			atomic_thread_fence(memory_order_acquire);
			chip->vector = from_be64(control_block(chip)->vector);
		}
		chip->live = is_live(chip->status);

		/* Left running, it would compete with service tools for the same counters. */
		if (chip->live)
			timc_nest_pause(chip);
		else
			timc_log(TIMC_LOG_WARNING,
				 "imc: chip %u has no nest counters: microcode %s (status %" PRIu64
				 ")",
				 chip->id, timc_nest_condition(chip), chip->status);
	}
}

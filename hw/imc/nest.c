// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * The nest microcode runs in each chip's OCC and posts counts into HOMER. We
 * leave it commands in a control block there, which it looks at every 500 us.
 * A command is one store and the last one wins, so there is no lock or wait.
 */
#include "nest.h"

#include "lib/byte-order.h"
#include "log.h"
#include "opal-api.h"
#include "processor.h"

/* Volatile: the microcode reads and writes it behind our back. */
struct control_block {
	volatile be64 status;
	volatile be64 command;
	volatile be64 speed;
	volatile be64 vector;
};

enum command {
	COMMAND_RESUME = 1,
	COMMAND_PAUSE = 2,
};

static struct imc_nest at_boot[CHIP_LIMIT];

/* NULL on a chip without a HOMER. */
static struct control_block *control_block(const struct chip *chip)
{
	return chip->homer ? real_pointer(chip->homer + IMC_NEST_CONTROL_BLOCK) : NULL;
}

static void send(struct control_block *block, enum command command)
{
	atomic_store((FORCE _Atomic uint64_t *)&block->command, (FORCE uint64_t)to_be64(command));
}

static bool is_live(uint64_t status)
{
	return status == IMC_NEST_RUNNING || status == IMC_NEST_PAUSED;
}

int64_t imc_nest_resume(const struct chip *chip)
{
	struct control_block *block = control_block(chip);

	if (!block || !is_live(from_be64(block->status)))
		return OPAL_HARDWARE;
	send(block, COMMAND_RESUME);
	return OPAL_SUCCESS;
}

/*
 * Never fails, or one dead microcode would cost Linux the nest of every chip.
 * Status is not looked at: it is 0 for a moment while a live one reconfigures.
 */
int64_t imc_nest_pause(const struct chip *chip)
{
	struct control_block *block = control_block(chip);

	if (block)
		send(block, COMMAND_PAUSE);
	return OPAL_SUCCESS;
}

const char *imc_nest_condition(const struct chip *chip)
{
	static const char *const names[] = {
		[IMC_NEST_NOT_STARTED] = "not-started", [IMC_NEST_RUNNING] = "running",
		[IMC_NEST_PAUSED] = "paused",		[IMC_NEST_BAD_SPEED] = "bad-speed",
		[IMC_NEST_BAD_MODE] = "bad-mode",
	};
	uint64_t status = at_boot[chip->id].status;

	if (!chip->homer)
		return "no-homer";
	return status < ARRAY_SIZE(names) ? names[status] : "unknown";
}

void imc_nest_init(void)
{
	for_each_chip(chip) {
		struct control_block *block = control_block(chip);
		struct imc_nest *nest = &at_boot[chip->id];

		nest->status = block ? from_be64(block->status) : 0;
		nest->vector = block ? from_be64(block->vector) : 0;
		nest->live = is_live(nest->status);

		/* Left running, it fights other tools for the counters. */
		if (nest->live)
			imc_nest_pause(chip);
		else
			log_warning("imc: chip %u has no nest counters: microcode %s (status %lu)",
				    chip->id, imc_nest_condition(chip), nest->status);
	}
}

const struct imc_nest *imc_nest_at_boot(const struct chip *chip)
{
	return &at_boot[chip->id];
}

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * HOMER is the memory of a chip's on-chip controllers. This is the part of it in which the nest
 * microcode posts its counts and takes commands. The firmware and the tools share this layout.
 */
#pragma once

#include "lib/byte-order.h"

#define HOMER_SIZE 0x400000ul

/* Offsets from the start of HOMER. */
#define IMC_NEST_AREA	       0x180000ul
#define IMC_NEST_AREA_SIZE     0x40000ul
#define IMC_NEST_CONTROL_BLOCK 0x1bfc00ul

struct imc_nest_control_block {
	be64 status; /* an enum imc_nest_status */
	be64 command; /* an enum imc_nest_command; the microcode clears it after acting on it */
	be64 speed;
	be64 vector; /* which units the chip has */
	be64 mode;
	be64 mode_in_effect;
};

enum imc_nest_status {
	IMC_NEST_NOT_STARTED, /* also shown for a moment while the microcode reconfigures itself */
	IMC_NEST_RUNNING,
	IMC_NEST_PAUSED,
	IMC_NEST_BAD_SPEED,
	IMC_NEST_BAD_MODE,
};

enum imc_nest_command {
	IMC_NEST_NO_COMMAND,
	IMC_NEST_RESUME,
	IMC_NEST_PAUSE,
};

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The nest microcode of one chip, as the real one treats its command word. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/*
 * From @start_at on the timebase, the microcode runs and looks for a command every 500 us. It acts
 * on a command at once, and clears the word 100 us later, whatever the word holds by then.
 */
void fake_microcode_run(uint32_t chip, uint64_t start_at);

/*
 * The microcode sets itself up again, as after a change of speed. Its status is 0 for 8 ms, and if
 * it was paused, until it is resumed.
 */
void fake_microcode_set_up_again(void);

/* True if a PAUSE has come during a set-up, which makes the real one skip registers. */
bool fake_microcode_is_half_set_up(void);

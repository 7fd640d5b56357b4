/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * A BMC that speaks HIOMAP over IPMI BT, behind the functions of lpc.h. Any
 * command that could change the flash is a checkstop, and so is a read outside
 * the open window.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FAKE_BMC_PORT 0xe4

struct fake_bmc {
	const uint8_t *flash;
	size_t size;
	unsigned int block_shift;
	unsigned int window_blocks; /* each window is at another LPC address */
	uint64_t reply_delay; /* in ticks */
	bool absent; /* the bus reads as all ones */
	bool host_busy; /* as after a reset in the middle of a reply */

	/* Requests count from 1, so 0 means never. */
	unsigned int silent_from;
	unsigned int spoiled_request;
	unsigned int spoiled_byte; /* of the reply, whose length is byte 0 */
	uint8_t spoiled_bits;

	unsigned int requests;
	size_t window_size; /* 0 while none is open */
};

/* Set it whole to start afresh. */
extern struct fake_bmc fake_bmc;

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* XIVE, the interrupt controller. It is started only on a machine that has a PCI device. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lib/bits.h"
#include "lib/reason.h"

/* Four pages through which each thread talks to the controller. */
#define XIVE_THREAD_AREA 0x0006030203180000ul
#define XIVE_PAGE_SHIFT	 16

/*
 * Interrupts come in groups, one for each PCI host bridge. The first of a group are messages
 * (MSIs), and the rest are level-triggered wires.
 */
#define XIVE_GROUP_SIZE	    512
#define XIVE_GROUP_MESSAGES 504
#define XIVE_GROUP_LIMIT    15

/* The sizes of queue that the OS may give us, as powers of two. */
#define XIVE_SMALL_QUEUE 12
#define XIVE_LARGE_QUEUE 16

/* The controller's tables take the bytes from START to END of an aligned block of RAM. */
#define XIVE_TABLES_START (32 * KIB)
#define XIVE_TABLES_END	  (256 * KIB)

extern bool xive_is_on;

/* Withdraws the XIVE calls. */
void xive_turn_off(void);

MUST_CHECK bool xive_start(uint64_t block, struct reason *why);

/* Adds a group whose first source has its control page at @pages. Returns that source's number. */
uint32_t xive_add_group(uint64_t pages, uint32_t chip_id);

/* The address to which a bridge reports its interrupts. */
uint64_t xive_notify_port(void);

/* Lets the calling thread receive interrupts. Call it each time that a thread enters the OS. */
void xive_admit_thread(void);

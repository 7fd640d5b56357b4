/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * Where snapshot.S saves a thread's registers, in 64-bit words. An address this
 * low needs no base register. Only one thread at a time may use them.
 */
#pragma once

#define GPR_COUNT    32
#define SPR_COUNT    1024
#define VECTOR_WORDS 128

#define SAVED_GPRS    0x4000
#define SAVED_MSR     0x4100
#define SAVED_CR      0x4108
#define SAVED_FPSCR   0x4110
#define SAVED_VSCR    0x4120 /* two words */
#define SAVED_VECTORS 0x4200
#define SAVED_SPRS    0x5000

/* The value saved for a special-purpose register (SPR) that cannot be read. */
#define UNREADABLE 0x5a5a

#ifndef __ASSEMBLER__
#pragma GCC visibility push(hidden)

/* The address to give OPAL_START_CPU. */
extern char snapshot_thread_entry[];

/* Enables interrupts briefly. Returns the vector of one that came, or 0. */
uint64_t take_interrupt(void);

#pragma GCC visibility pop
#endif

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * Every chip's SCOM registers, behind mmio_read64() and mmio_write64().
 *
 * The outcome of an access arrives in HMER, where FAIL and the code lag one
 * read behind DONE. After any failure but "busy" a chip answers nothing until
 * its engine is reset. The model has no lock: serialising is the firmware's
 * job.
 */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FAKE_CHIP_LIMIT	      64
#define FAKE_XSCOM_BASE(chip) (0x000603fc00000000ul + ((uint64_t)(chip) << 42))

/* The first eight are HMER's codes. */
enum scom_outcome {
	SCOM_FAILED,
	SCOM_BUSY,
	SCOM_OFFLINE,
	SCOM_PARTIAL_GOOD,
	SCOM_BAD_ADDRESS,
	SCOM_CLOCK_ERROR,
	SCOM_PARITY_ERROR,
	SCOM_BUS_TIMEOUT,
	SCOM_NO_REPLY,
	SCOM_OK,
};

struct scom_access {
	uint32_t chip;
	uint32_t reg;
	uint64_t value;
	bool is_write;
	enum scom_outcome outcome;
	uint64_t time;
};

#define SCOM_FOR_EVER UINT_MAX

struct scom_fault {
	enum scom_outcome outcome; /* SCOM_OK with a delay is a slow success */
	uint32_t reg; /* 0 for any but the three of an engine reset */
	uint64_t chips; /* a bit for each id; 0 for all */
	unsigned int after; /* so many matching accesses pass first */
	unsigned int times; /* 0 means once */
	bool write_lands; /* though it is reported as failed */
	uint64_t delay; /* of the reply, in ticks */
};

struct scom_journal {
	struct scom_access *accesses;
	size_t count;
	unsigned int engine_resets; /* whole ones, in the right order */
	unsigned int hangs; /* accesses to a chip that needed a reset */
};

/* If set, this gets the writes to addresses that are not XSCOM's. */
extern void (*fake_other_device)(uint64_t address, uint64_t value);

/* Where the last load from such an address was, or 0. It reads as 0. */
extern uint64_t fake_other_device_load;

/* Zeroes the registers, and drops the faults, the journal and the watcher. */
void fake_xscom_reset(void);

/* These go round the bus: no journal, no fault. */
uint64_t fake_xscom_peek(uint32_t chip, uint32_t reg);
void fake_xscom_poke(uint32_t chip, uint32_t reg, uint64_t value);

/* An access meets the earliest fault that it matches and is not used up. */
void fake_xscom_inject(struct scom_fault fault);
void fake_xscom_heal(void);

/* One of the three that an engine reset writes. */
bool fake_xscom_is_reset_register(uint32_t reg);

const struct scom_journal *fake_xscom_journal(void);
void fake_xscom_clear_journal(void);

/* @watcher sees each write that is about to land. */
void fake_xscom_watch(void (*watcher)(const struct scom_access *write));

/* @watcher sees each write when it is over, whatever became of it. */
void fake_xscom_watch_after(void (*watcher)(const struct scom_access *write));

/* Makes an access as a driver would that resets the unit after a failure, and never retries. */
enum scom_outcome fake_xscom_access(struct scom_access *access);

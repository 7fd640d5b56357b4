/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * The live state of the IMC engines, which the OS can read as /sys/firmware/opal/exports/imc_state.
 * Fields may be added at the end of either structure without a new version, so readers must use the
 * sizes in the header.
 */
#pragma once

#include "lib/byte-order.h"

#define IMC_STATE_MAGIC	  0x494d4353 /* "IMCS" */
#define IMC_STATE_VERSION 1

struct imc_state_header {
	be32 magic;
	be32 version;
	be32 header_size;
	be32 core_size;
	be32 core_count;
	be32 reserved;
};

enum imc_mode {
	IMC_MODE_STOPPED,
	IMC_MODE_CORE, /* last started for core or thread events */
	IMC_MODE_TRACE,
	IMC_MODE_UNKNOWN, /* it may be running: a stop failed, or overlapped another call */
};

enum imc_call {
	IMC_CALL_INIT,
	IMC_CALL_START,
	IMC_CALL_STOP,
	IMC_CALLS
};

/* One record for each core that the OS sees, so a fused pair has one. They are in PIR order. */
struct imc_core_state {
	be32 chip;
	be32 core; /* the number of its first half */
	be32 pir; /* the number of its first thread */
	uint8_t halves;
	uint8_t mode;
	uint8_t trace_ready;
	uint8_t reserved;
	be64 page; /* 0 until a core INIT has succeeded */

	/* How many core and trace calls named this core, and how many of them failed. */
	be64 calls[IMC_CALLS];
	be64 refusals;
	be64 hardware_errors;

	/* The last write that failed; all 0 if none has. */
	be32 failed_register;
	be32 failed_result; /* negative, as from OPAL_XSCOM_WRITE */
	be64 failed_value;
	be64 failed_timebase;
};

_Static_assert(sizeof(struct imc_state_header) == 24, "a released layout");
_Static_assert(sizeof(struct imc_core_state) == 88, "a released layout");

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* What an IMC call may do to a machine of two cores. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CORES	2
#define NO_CORE (-1)

enum engine_register {
	HTM_MODE,
	PDBAR,
	EVENT_MASK,
	TRACE_SETTING,
	REGISTERS, /* also stands for any other register of an engine */
};

/* The firmware's belief, as it exports it, and the hardware's truth. */
struct core_view {
	uint64_t page;
	uint64_t mode;
	uint64_t trace_ready;
	uint64_t half[2][REGISTERS];
};

enum verb {
	INIT,
	START,
	STOP,
	STOP_ALL
};

/* Arguments come with their class, so the specification needs no memory map. */
struct call {
	enum verb verb;
	uint64_t type;
	uint64_t page;
	uint64_t pir;
	bool page_is_valid;
	int core; /* that the PIR names, or NO_CORE */
	uint64_t nest_status; /* that the microcode shows meanwhile */
};

/* An access that finds a core offline shows that the HTM mode of its halves has been zeroed. */
struct engine_access {
	int core;
	unsigned int half;
	enum engine_register reg;
	uint64_t value;
	bool is_write;
	bool failed;
	bool landed;
	bool offline;
};

/* All that could be seen of one call. */
struct step {
	unsigned int halves;
	const struct call *call;
	struct core_view before[CORES], after[CORES];
	struct engine_access accesses[64];
	size_t access_count;
	bool strayed; /* to a register that is no engine's */
	uint64_t nest_command; /* 0 if none was given */
	int64_t result;
};

/* The rule that @step breaks, or NULL. */
const char *spec_judge(const struct step *step);

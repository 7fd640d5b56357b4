/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * A fake POWER machine under Linux, with two chips of two cores. It stands in for the files and the
 * perf events that imc opens, so all of imc's own code runs.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "external/common/memory.h"
#include "external/imc/sample/sample.h"

#define MACHINE_CHIPS 2
#define MACHINE_CORES 2

/* Starts afresh with no file at all. */
void machine_reset(void);

/* Starts afresh with the PMUs that Linux makes of a built-in catalog: "power9" or "power10". */
void machine_boot(const char *processor);

/* These make or replace a file. A folder exists if it has a file. */
FORMAT(2) void machine_put(const char *text, const char *path_format, ...);
FORMAT(3) void machine_put_bytes(const void *bytes, size_t size, const char *path_format, ...);

/* Removes each file whose path starts so. */
void machine_remove(const char *prefix);

/* Moves one counter. A nest's PMU ignores @core. The test fails if there is no such event. */
void machine_count(const char *pmu, const char *event, int chip, int core, int64_t counts);

/* As in Linux, the events that were open stay dead after the core is back. */
void machine_set_online(int chip, int core, bool online);

/* Core 1 of chip 0 can have a second thread, on which no event is opened. */
void machine_set_second_thread(bool online);

/* The clock among a chip's nest counters runs only while its microcode does. */
void machine_set_microcode(int chip, bool running);

/* Pauses a nest until its next event is opened, as Linux does when it believes that none is left. */
void machine_release_nest(int chip);

/* Sets all of a chip's nest counters to 0. */
void machine_clear_nest(int chip);

/* A core's IMC engine. It runs while it has users. */
struct machine_core {
	unsigned int users; /* Linux's count of its events */
	unsigned int interrupts; /* one for each reading */
	bool stands_still;
	int start_error; /* for each event that is opened */
	void (*on_reading)(void); /* or NULL */
};

struct machine_core *machine_core(int chip, int core);

/* Whether some perf has a thread_imc event open. */
void machine_set_thread_user(bool present);

/* Lets time pass, in which the last source's keeper does its chores. */
void machine_wait(double seconds);

/* Opens imc's source of samples on this machine. */
struct source *machine_source(void);

/* The test fails if the sample has no such place. A metric of chips ignores @core. */
const struct reading *reading_at(const struct sample *sample, int chip, int core,
				 enum metric metric);

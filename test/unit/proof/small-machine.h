/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The firmware on two emulated cores, as a machine to step and to rewind. */
#pragma once

#include "imc-spec.h"

#define SMALL_CHIP 8

enum write_fate {
	WORKS,
	FAILS,
	FAILS_BUT_LANDS,
	FINDS_IT_OFFLINE
};

/* So many accesses work; then one has a fate, and all later ones another. */
struct failure {
	unsigned int after;
	enum write_fate first, rest;
};

void small_machine_build(uint32_t pvr, bool ibm_htm);
uint64_t small_machine_pir(int core, bool last_thread);

/* Starts afresh, with that state in @step->before. */
void small_machine_boot(struct step *step);

/* Makes the call, and fills in @step. True if a SCOM failed. */
bool small_machine_call(struct step *step, const struct call *call, struct failure failure);

/* Takes the machine back from @step->after to @step->before. */
void small_machine_undo(const struct step *step);

/* These work on the machine directly, and keep no record. */
void small_machine_read(struct core_view *cores);
void small_machine_set(const struct core_view *cores);
int64_t small_machine_perform(const struct call *call);

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The IMC calls: check the arguments, take the core's lock, and keep count. */
#include "core-lock.h"
#include "diagnostics.h"
#include "engine.h"
#include "nest.h"

static bool is_engine_call(const struct core *core, uint64_t type)
{
	return core && (type == TIMC_CORE || type == TIMC_TRACE);
}

/* Adds to a counter of the core's without its lock. */
static void count_unlocked(be64 *counter)
{
	_Atomic uint64_t *word = (FORCE _Atomic uint64_t *)counter;
	uint64_t seen = *word;

	while (!atomic_compare_exchange_weak(
		word, &seen, (FORCE uint64_t)to_be64(from_be64((FORCE be64)seen) + 1)))
		;
}

static int64_t record_result(struct core *core, int64_t result)
{
	if (result == TIMC_HARDWARE && timc_report_hardware_error(core))
		timc_log_registers(core);
	if (result != TIMC_HARDWARE && result != TIMC_SUCCESS)
		be64_increment(&core->state->refusals);
	return result;
}

/* Does what any calls that came during ours have asked for, and then releases the lock. */
static SLOW_PATH int64_t end_call_slowly(struct core *core, int64_t result)
{
	uint64_t notes;

	record_result(core, result);
	while ((notes = timc_core_unlock(core))) {
		if (notes & NOTE_FORGET)
			timc_engine_forget(core);
		if (timc_engine_stop(core) != TIMC_SUCCESS)
			timc_report_hardware_error(core);
	}
	return result;
}

static int64_t end_call(struct core *core, int64_t result)
{
	if (likely(result == TIMC_SUCCESS && lock_try_release(&core->lock, timc_host_thread())))
		return TIMC_SUCCESS;
	return end_call_slowly(core, result);
}

/* Takes the lock if it is free, and then counts the call. */
static bool begin_call(struct core *core, enum imc_call call)
{
	if (unlikely(!lock_try(&core->lock, timc_host_thread())))
		return false;
	be64_increment(&core->state->calls[call]);
	return true;
}

/* Waits for the lock, and counts the call. If it gives up, it leaves @notes and returns false. */
static bool begin_call_slowly(struct core *core, enum imc_call call, uint64_t notes)
{
	bool locked = timc_core_lock(core, notes ? STOP_LOCK_TIMEOUT : START_LOCK_TIMEOUT, notes);

	count_unlocked(&core->state->calls[call]);
	if (!locked && call != IMC_CALL_STOP)
		count_unlocked(&core->state->refusals);
	return locked;
}

int64_t timc_init(uint64_t type, uint64_t address, uint64_t pir)
{
	struct core *core = core_find(pir);

	if (!is_engine_call(core, type))
		return core && type == TIMC_NEST ? TIMC_SUCCESS : TIMC_PARAMETER;
	if (!begin_call(core, IMC_CALL_INIT) && !begin_call_slowly(core, IMC_CALL_INIT, 0))
		return TIMC_HARDWARE;
	return end_call(core, type == TIMC_CORE ? timc_engine_set_page(core, address)
						: timc_engine_set_up_trace(core));
}

/* START and STOP wait in functions of their own, so that the usual case saves fewer registers. */

static SLOW_PATH int64_t wait_and_start(struct core *core, enum imc_mode mode)
{
	if (!begin_call_slowly(core, IMC_CALL_START, 0))
		return TIMC_HARDWARE;
	return end_call(core, timc_engine_start(core, mode));
}

static int64_t start_core(struct core *core, enum imc_mode mode)
{
	if (!begin_call(core, IMC_CALL_START))
		return wait_and_start(core, mode);
	return end_call(core, timc_engine_start(core, mode));
}

HOT_PATH int64_t timc_start(uint64_t type, uint64_t pir)
{
	struct core *core = core_find(pir);

	if (unlikely(!core))
		return TIMC_PARAMETER;
	if (likely(type == TIMC_CORE))
		return start_core(core, IMC_MODE_CORE);
	if (type == TIMC_TRACE)
		return start_core(core, IMC_MODE_TRACE);
	return type == TIMC_NEST ? timc_nest_resume(core->chip) : TIMC_PARAMETER;
}

static SLOW_PATH int64_t wait_and_stop(struct core *core)
{
	if (!begin_call_slowly(core, IMC_CALL_STOP, NOTE_STOP))
		return record_result(core, timc_engine_stop_unlocked(core));
	return end_call(core, timc_engine_stop(core));
}

/* It needs no INIT or START first, since Linux sends it at probe, at shutdown and in kdump. */
HOT_PATH int64_t timc_stop(uint64_t type, uint64_t pir)
{
	struct core *core = core_find(pir);

	if (unlikely(!is_engine_call(core, type)))
		return core && type == TIMC_NEST ? timc_nest_pause(core->chip) : TIMC_PARAMETER;
	if (!begin_call(core, IMC_CALL_STOP))
		return wait_and_stop(core);
	return end_call(core, timc_engine_stop(core));
}

/* A failure logs no registers: with a whole chip failing, the reads would flood the error logs. */
static int64_t stop_and_forget(struct core *core)
{
	bool locked = timc_core_lock(core, STOP_LOCK_TIMEOUT, NOTE_STOP | NOTE_FORGET);
	int64_t result;

	timc_engine_forget(core);
	result = locked ? timc_engine_stop_if_started(core) : timc_engine_stop_unlocked(core);
	if (result != TIMC_SUCCESS)
		timc_report_hardware_error(core);
	if (locked)
		end_call(core, TIMC_SUCCESS);
	return result;
}

int64_t timc_stop_all(void)
{
	int64_t result = TIMC_SUCCESS;

	for_each_nest_chip(chip)
		timc_nest_pause(chip);
	/* A crash can stop many holders, and their time-outs must run together. */
	for_each_core(core)
		timc_core_watch(core);
	for_each_core(core)
		if (stop_and_forget(core) != TIMC_SUCCESS)
			result = TIMC_HARDWARE;
	return result;
}

// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * The IMC engine in each core.
 *
 * An engine posts counts to the page in its PDBAR register for as long as its HTM mode says
 * "running". Core, thread and trace counting share that one switch. A fused core is two cores that
 * Linux sees as one, so we keep one state for the pair and do everything to both engines.
 *
 * An engine writes to memory, so two rules always hold. It is started only with a page that the OS
 * owns, and PDBAR never changes while it may be running.
 */
#include "engine.h"

#include "diagnostics.h"
#include "lib/compiler.h"
#include "registers.h"

#define COUNTER_PAGE_SIZE 0x2000

#define for_each_engine(engine, core)                                                        \
	for (const struct engine *engine = (core)->engines, *end_ = engine + (core)->halves; \
	     engine < end_; engine++)

static bool may_be_running(const struct core *core)
{
	return core->state->mode != IMC_MODE_STOPPED;
}

static bool is_fused(const struct core *core)
{
	return core->halves > 1;
}

static bool start_half(struct core *core, const struct engine *engine)
{
	int64_t failure =
		timc_host_scom_write(core->chip_handle, engine->htm_mode, timc_state.htm.running);

	if (unlikely(failure))
		timc_note_failed_switch(core, engine, true, failure);
	return !failure;
}

/* A quad that has lost power has stopped its engines, and zeroed their HTM mode. */
static bool stop_half(struct core *core, const struct engine *engine)
{
	int64_t failure =
		timc_host_scom_write(core->chip_handle, engine->htm_mode, timc_state.htm.stopped);

	if (likely(!failure) || failure == TIMC_SCOM_OFFLINE)
		return true;
	timc_note_failed_switch(core, engine, false, failure);
	return false;
}

/* Inlined, these would make every core save registers for the sake of fused ones. */

static HOT_PATH NOT_INLINED bool start_second_half(struct core *core)
{
	return start_half(core, &core->engines[1]);
}

static HOT_PATH NOT_INLINED bool stop_second_half(struct core *core)
{
	return stop_half(core, &core->engines[1]);
}

/* Stops both halves. If that works, the core's mode becomes @mode. */
static int64_t stop(struct core *core, enum imc_mode mode)
{
	bool stopped = stop_half(core, &core->engines[0]);

	if (is_fused(core))
		stopped &= stop_second_half(core);
	core->state->mode = stopped ? mode : IMC_MODE_UNKNOWN;
	return stopped ? TIMC_SUCCESS : TIMC_HARDWARE;
}

int64_t timc_engine_stop(struct core *core)
{
	return stop(core, IMC_MODE_STOPPED);
}

/*
 * The OS can also start an engine with a raw SCOM write, so our own record is not enough. Such an
 * engine may have no page, and so does not get the value for "stopped", which enables it.
 */
static bool disable_unless_stopped(struct core *core, const struct engine *engine)
{
	uint64_t mode = 0;
	int64_t failure = timc_host_scom_read(core->chip_handle, engine->htm_mode, &mode);

	if (failure ? failure != TIMC_SCOM_OFFLINE
		    : imc_htm_is_running(timc_state.generation, mode))
		failure = timc_host_scom_write(core->chip_handle, engine->htm_mode, HTM_DISABLED);
	if (!failure || failure == TIMC_SCOM_OFFLINE)
		return true;
	timc_note_failed_write(core, engine->htm_mode, HTM_DISABLED, failure);
	return false;
}

int64_t timc_engine_stop_if_started(struct core *core)
{
	if (may_be_running(core))
		return timc_engine_stop(core);
	for_each_engine(engine, core)
		if (!disable_unless_stopped(core, engine))
			core->state->mode = IMC_MODE_UNKNOWN;
	return may_be_running(core) ? TIMC_HARDWARE : TIMC_SUCCESS;
}

/* The lock's holder may yet start the engine, so the core cannot count as stopped. */
int64_t timc_engine_stop_unlocked(struct core *core)
{
	return stop(core, IMC_MODE_UNKNOWN);
}

void timc_engine_forget(struct core *core)
{
	core->state->page = 0;
	core->state->trace_ready = false;
}

static SLOW_PATH int64_t stop_after_failure(struct core *core)
{
	timc_engine_stop(core);
	return TIMC_HARDWARE;
}

int64_t timc_engine_start(struct core *core, enum imc_mode mode)
{
	if (unlikely(!core->state->page ||
		     (unlikely(mode == IMC_MODE_TRACE) && !core->state->trace_ready)))
		return TIMC_WRONG_STATE;

	core->state->mode = mode;
	if (!start_half(core, &core->engines[0]) || (is_fused(core) && !start_second_half(core)))
		return stop_after_failure(core);
	return TIMC_SUCCESS;
}

static bool is_counter_page(uint64_t address)
{
	return address && !(address & ~PDBAR_ADDRESS) &&
	       timc_host_is_os_ram(address, COUNTER_PAGE_SIZE);
}

/*
 * For a register that a deep stop state loses. HTM mode needs no keeping: only an offline core goes
 * deep enough to lose it, the OS stops the engine first, and START writes the whole register.
 */
static bool write_and_keep(struct core *core, uint32_t reg, uint64_t value)
{
	const char *not_kept = timc_host_scom_keep(core->chip_handle, reg, value);
	int64_t failure;

	if (unlikely(not_kept)) {
		timc_note_failed_keep(core, reg, value, not_kept);
		return false;
	}
	failure = timc_host_scom_write(core->chip_handle, reg, value);
	if (unlikely(failure))
		timc_note_failed_write(core, reg, value, failure);
	return !failure;
}

static bool aim_engine(struct core *core, const struct engine *engine, uint64_t page)
{
	return write_and_keep(core, engine->htm_mode + PDBAR_FROM_HTM_MODE, page) &&
	       write_and_keep(core, engine->event_mask, EVENTS_OF_ALL_LEVELS) &&
	       stop_half(core, engine);
}

int64_t timc_engine_set_page(struct core *core, uint64_t page)
{
	if (!is_counter_page(page))
		return TIMC_PARAMETER;

	/* If a write below fails, the core is left with no page. */
	core->state->page = 0;
	if (may_be_running(core) && timc_engine_stop(core) != TIMC_SUCCESS)
		return TIMC_HARDWARE;

	for_each_engine(engine, core)
		if (!aim_engine(core, engine, page))
			return stop_after_failure(core);
	core->state->page = to_be64(page);
	return TIMC_SUCCESS;
}

/* The OS gives the engine the address of the trace ring itself, in the LDBAR register. */
int64_t timc_engine_set_up_trace(struct core *core)
{
	core->state->trace_ready = false;
	/* A running core is left running: Linux sends this when a sibling thread comes online. */
	if (!may_be_running(core) && timc_engine_stop(core) != TIMC_SUCCESS)
		return TIMC_HARDWARE;

	for_each_engine(engine, core)
		if (!write_and_keep(core, engine->event_mask + TRACE_FROM_EVENT_MASK,
				    timc_state.generation->trace_setting))
			return TIMC_HARDWARE;
	core->state->trace_ready = true;
	return TIMC_SUCCESS;
}
